import { join } from 'node:path'
import { z } from 'zod'
import { storePassages } from '@testing/stored-passages'
import { createSearch } from '../src/main/library/search/search'
import { Encoders } from '../src/main/models/encoders/encoders'
import { openDatabase } from '../src/main/store/database'
import { markEmbedded, placesToEmbed, storeVectors } from '../src/main/store/library/vectors'
import { scratchFolder } from './support/data'
import { report } from './support/figures'
import { hostWithModels, percentile, plainQueryOf, recordsOf, searchSets } from './support/search-sets'

// How long does a search of 100,000 passages in 5,000 documents take? The passages are runs of SciFact's sentences,
// so its queries' words are as common as in a library on one subject. The stored vectors are random, since a scan
// costs the same whatever they are. Each query is embedded by the real model, and that is timed too.

const [DOCUMENTS, PASSAGES_EACH, SENTENCES_EACH, DIMENSIONS] = [5_000, 20, 4, 384]
const [QUERIES, RERANKED_QUERIES, HITS] = [100, 20, 10]
const scifact = searchSets(z.string().parse(process.argv.at(-1))).find(({ name }) => name === 'SciFact')
if (!scifact) throw new Error('There is no SciFact.')

const { signal } = new AbortController()
const db = openDatabase(join(scratchFolder(), 'footnote.db'))
const encoders = new Encoders(db, hostWithModels(), () => false)
const search = createSearch(db, encoders)
await search.prepare(signal)
const model = encoders.embedder()?.id
if (model === undefined) throw new Error(search.notes().join('\n'))

let seed = 1
const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
const sentences = recordsOf(scifact).flatMap(({ text }) => text.split(/(?<=\.) /))
const scope = Array.from({ length: DOCUMENTS }, (_, index) => String(index).padStart(24, '0'))
for (const id of scope) {
  const starts = Array.from({ length: PASSAGES_EACH }, () => Math.floor(random() * sentences.length))
  storePassages(
    db,
    id,
    starts.map((start) => sentences.slice(start, start + SENTENCES_EACH).join(' ')),
  )
  const vectors = placesToEmbed(db, model, [id], PASSAGES_EACH).map((place) => ({
    ...place,
    vector: new Float32Array(DIMENSIONS).map(() => random() - 0.5),
  }))
  storeVectors(db, model, vectors)
  markEmbedded(db, model, id)
}

const plain = db.prepare('SELECT rowid FROM passage_index WHERE passage_index MATCH ? ORDER BY rank LIMIT ?')
const keywordsOnly = createSearch(db)
const methods: { method: string; queries: number; run: (query: string) => unknown }[] = [
  { method: 'Plain FTS5 OR query', queries: QUERIES, run: (query) => plain.all(plainQueryOf(query), HITS) },
  { method: 'Keywords', queries: QUERIES, run: (query) => keywordsOnly.find(query, scope, HITS, signal) },
  {
    method: 'Keywords and meaning',
    queries: QUERIES,
    run: (query) => search.find(query, scope, HITS, signal, { reranked: 0 }),
  },
  { method: 'Reranked', queries: RERANKED_QUERIES, run: (query) => search.find(query, scope, HITS, signal) },
]
const times = methods.map((): number[] => [])
/** This process's own, which a busy machine distorts less. It leaves out the models. */
const processorTimes = methods.map((): number[] => [])
await search.find('This query loads the models', scope, HITS, signal)
// In turns, so that whatever else the machine is doing weighs on all alike.
for (const [number, { text }] of scifact.questions.entries()) {
  for (const [index, { queries, run }] of methods.entries()) {
    if (number >= queries) continue
    const [started, used] = [performance.now(), process.cpuUsage()]
    await run(text)
    times[index]?.push(performance.now() - started)
    const { user, system } = process.cpuUsage(used)
    processorTimes[index]?.push((user + system) / 1000)
  }
}
await search.close()

const [baseline = []] = times
console.table(
  times.map((own, index) => ({
    method: methods[index]?.method,
    'median ms': Math.round(percentile(own, 0.5)),
    'p95 ms': Math.round(percentile(own, 0.95)),
    'p95 over the plain query’s': Number((percentile(own, 0.95) / percentile(baseline, 0.95)).toFixed(2)),
    'p95 processor ms': Math.round(percentile(processorTimes[index] ?? [], 0.95)),
  })),
)
report([
  {
    measure: 'Search of 100,000 passages before reranking, p95',
    value: percentile(times[2] ?? [], 0.95),
    unit: 'ms',
    baseline: { name: 'a plain OR query', value: percentile(baseline, 0.95) },
    target: { of: 'ratio', most: 1 / 3 },
  },
])
