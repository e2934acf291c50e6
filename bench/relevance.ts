import { join } from 'node:path'
import { z } from 'zod'
import { bestQuotes } from '../src/main/extractive/best-quotes'
import { Corpus } from '../src/main/library/corpus'
import { Library } from '../src/main/library/library'
import { createSearch } from '../src/main/library/search/search'
import type { Search } from '../src/main/library/search/types'
import { Encoders } from '../src/main/models/encoders/encoders'
import { openDatabase } from '../src/main/store/database'
import type { Place } from '../src/main/store/library/passages'
import { corpusAsFolder } from './support/data'
import { report } from './support/figures'
import { documentIdOf, hostWithModels, searchSets, type SearchSet } from './support/search-sets'

// Does Quotes only cite the right document when there is one, and stay silent when there is none? Each set's
// questions are put to its own corpus and to the other's. The baseline cites the top keyword hits, whatever they are.

const QUOTES = 5
const QUESTIONS = 100
const { signal } = new AbortController()

interface Indexed extends SearchSet {
  corpus: Corpus
  search: Search
  keywords: Search
}

async function index(set: SearchSet): Promise<Indexed> {
  const base = hostWithModels()
  const host = { ...base, home: join(base.home, set.name) }
  const db = openDatabase(join(host.home, 'footnote.db'))
  const search = createSearch(db, new Encoders(db, host, () => false))
  const library = new Library(db, host, search)
  await search.prepare(signal)
  const wait = { signal, onProgress: () => undefined, embeddingWaitMs: Infinity }
  const sources = await library.sources.read({ folder: corpusAsFolder(set.corpusPath) }, wait)
  await library.close()
  return { ...set, corpus: new Corpus(db, sources), search, keywords: createSearch(db) }
}

async function quotesOf(corpus: Corpus, search: Search, text: string): Promise<Place[]> {
  return (await bestQuotes(corpus, text, QUOTES, { search, signal })).ranges
}

function shareOf(flags: boolean[]): number {
  return Number((flags.filter(Boolean).length / flags.length).toFixed(2))
}

const methods: Record<string, (set: Indexed, text: string) => Promise<Place[]>> = {
  'Quotes only': ({ corpus, search }, text) => quotesOf(corpus, search, text),
  'Quotes only, no models': ({ corpus, keywords }, text) => quotesOf(corpus, keywords, text),
  'top keyword hits': ({ corpus, keywords }, text) => keywords.find(text, corpus.snapshotIds, QUOTES, signal),
}

const sets: Indexed[] = []
for (const set of searchSets(z.string().parse(process.argv.at(-1)))) sets.push(await index(set))

const rows = []
for (const set of sets) {
  const other = sets.find(({ name }) => name !== set.name) ?? set
  for (const [method, find] of Object.entries(methods)) {
    const answers: boolean[][] = []
    const strays: boolean[] = []
    for (const { text, gold } of set.questions.slice(0, QUESTIONS)) {
      const cited = await find(set, text)
      answers.push(cited.map(({ snapshotId }) => gold.includes(documentIdOf(set.corpus.documentOf(snapshotId).name))))
      strays.push((await find(other, text)).length > 0)
    }
    rows.push({
      questions: set.name,
      method,
      'cites a gold document': shareOf(answers.map((cited) => cited.includes(true))),
      'citations that are gold': shareOf(answers.flat()),
      'cites the unrelated corpus': shareOf(strays),
    })
  }
}
console.table(rows)
for (const [questions, [ours, , plain]] of Map.groupBy(rows, (row) => row.questions)) {
  report(
    (['cites a gold document', 'cites the unrelated corpus'] as const).map((name) => ({
      measure: `${questions}: Quotes only ${name}`,
      value: ours?.[name] ?? NaN,
      baseline: { name: 'top keyword hits', value: plain?.[name] ?? NaN },
    })),
  )
}
for (const { search } of sets) {
  for (const note of search.notes()) console.warn(note)
  await search.close()
}
