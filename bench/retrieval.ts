import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { z } from 'zod'
import { openWorkspace } from '../src/main/workspace/open'
import { corpusAsFolder } from './support/data'
import { report } from './support/figures'
import {
  documentIdOf,
  hostWithModels,
  percentile,
  plainQueryOf,
  recordsOf,
  type SearchSet,
  searchSets,
} from './support/search-sets'

// Does search find the right documents? Each record becomes a file, and is indexed and searched as `footnote search`
// does it. A document ranks where its best passage does. The baseline is FTS5 over whole documents.

const HITS = 30
const TARGETS = { SciFact: { metric: 'nDCG@10', least: 0.73 }, HotpotQA: { metric: 'recall@5', least: 0.85 } }
const data = z.string().parse(process.argv.at(-1))

type Finder = (question: string) => string[] | Promise<string[]>

function ndcgAt10(found: string[], gold: string[]): number {
  const gain = (ids: string[]): number =>
    ids.slice(0, 10).reduce((sum, id, rank) => sum + (gold.includes(id) ? 1 / Math.log2(rank + 2) : 0), 0)
  return gain(found) / gain(gold)
}

function recallAt5(found: string[], gold: string[]): number {
  return found.slice(0, 5).filter((id) => gold.includes(id)).length / gold.length
}

function plainFts(set: SearchSet): Finder {
  const db = new Sqlite(':memory:')
  db.exec('CREATE VIRTUAL TABLE documents USING fts5 (id UNINDEXED, title, text, tokenize = porter)')
  const insert = db.prepare('INSERT INTO documents VALUES (@_id, @title, @text)')
  for (const record of recordsOf(set)) insert.run(record)
  const best = db.prepare('SELECT id FROM documents WHERE documents MATCH ? ORDER BY rank LIMIT 10').pluck()
  return (question) => z.array(z.string()).parse(best.all(plainQueryOf(question)))
}

async function measure(
  { name, questions }: SearchSet,
  method: string,
  find: Finder,
): Promise<Record<string, string | number>> {
  let [ndcg, recall] = [0, 0]
  const times: number[] = []
  for (const { text, gold } of questions) {
    const started = performance.now()
    const found = [...new Set(await find(text))]
    times.push(performance.now() - started)
    ndcg += ndcgAt10(found, gold)
    recall += recallAt5(found, gold)
  }
  const mean = (sum: number): number => Number((sum / questions.length).toFixed(3))
  return {
    set: name,
    method,
    'nDCG@10': mean(ndcg),
    'recall@5': mean(recall),
    'median ms': Math.round(percentile(times, 0.5)),
  }
}

const host = hostWithModels()
for (const set of searchSets(data)) {
  const folder = corpusAsFolder(set.corpusPath)
  const rows = [await measure(set, 'FTS5 alone', plainFts(set))]
  for (const [method, models] of Object.entries({ 'Footnote, no models': 'off', Footnote: 'download' })) {
    const env = { ...host.env, FOOTNOTE_LOCAL_MODELS: models }
    const workspace = openWorkspace({ ...host, env, home: join(host.home, set.name) })
    const index = await workspace.indexFolder(folder, () => undefined)
    const find: Finder = async (question) =>
      (await index.search(question, HITS)).map(({ source }) => documentIdOf(source))
    rows.push(await measure(set, method, find))
    for (const note of index.notes()) console.warn(note)
    await workspace.close()
  }
  console.table(rows)
  const { metric, least } = TARGETS[set.name]
  report([
    {
      measure: `${set.name} ${metric}`,
      value: Number(rows.at(-1)?.[metric]),
      baseline: { name: 'FTS5 alone', value: Number(rows[0]?.[metric]) },
      target: { of: 'value', least },
    },
  ])
}
