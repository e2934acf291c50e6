import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { z } from 'zod'
import type { Host } from '../../src/main/platform/host'
import { createNodeHost } from '../../src/main/platform/node-host'
import { readLines, scratchFolder } from './data'

interface Question {
  text: string
  /** The ids of the documents that answer it. */
  gold: string[]
}

export interface SearchSet {
  name: 'HotpotQA' | 'SciFact'
  corpusPath: string
  questions: Question[]
}

export function searchSets(data: string): SearchSet[] {
  const hotpot = z.object({ question: z.string(), gold_ids: z.array(z.string()) })
  const labels = readFileSync(join(data, 'scifact', 'qrels.tsv'), 'utf8')
    .split('\n')
    .map((line) => line.split('\t'))
  return [
    {
      name: 'HotpotQA',
      corpusPath: join(data, 'hotpotqa', 'corpus.jsonl'),
      questions: readLines(join(data, 'hotpotqa', 'questions.jsonl'), hotpot).map((row) => ({
        text: row.question,
        gold: row.gold_ids,
      })),
    },
    {
      name: 'SciFact',
      corpusPath: join(data, 'scifact', 'corpus.jsonl'),
      questions: readLines(join(data, 'scifact', 'queries.jsonl'), z.object({ _id: z.string(), text: z.string() })).map(
        ({ _id, text }) => ({
          text,
          gold: labels.flatMap(([query, document]) => (query === _id ? (document ?? []) : [])),
        }),
      ),
    },
  ]
}

export function recordsOf({ corpusPath }: SearchSet): { _id: string; title: string; text: string }[] {
  return readLines(corpusPath, z.object({ _id: z.string(), title: z.string(), text: z.string() }))
}

export function documentIdOf(path: string): string {
  return basename(path, '.md')
}

/** Every word of a question, joined by OR: the baseline's query. */
export function plainQueryOf(question: string): string {
  return (question.match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => `"${word}"`).join(' OR ')
}

/** The models are those of the user's own Footnote. BENCH_HOME keeps the embeddings from one run to the next. */
export function hostWithModels(): Host {
  const host = createNodeHost()
  const models = host.env.FOOTNOTE_MODELS_DIR ?? join(host.home, 'models')
  const env = { ...host.env, FOOTNOTE_MODELS_DIR: models, FOOTNOTE_LOCAL_MODELS: 'download' }
  return { ...host, env, home: host.env.BENCH_HOME ?? scratchFolder() }
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN
}
