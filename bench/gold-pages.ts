import { join } from 'node:path'
import { z } from 'zod'
import { openWorkspace } from '../src/main/workspace/open'
import { readLines } from './support/data'
import { report } from './support/figures'
import { hostWithModels } from './support/search-sets'

// Does search reach the page that answers a question? Filings are searched all at once, and a long document by itself.
// It goes by keywords, since embedding these sets takes long. FOOTNOTE_LOCAL_MODELS=download adds the search models.

const HITS = 60
const SETS = [
  { name: 'filings', pages: 10, isWithinOne: false, target: { of: 'value', least: 0.5 } as const },
  { name: 'long-documents', pages: 5, isWithinOne: true },
]
const questionSchema = z.object({ text: z.string(), file: z.string(), pages: z.array(z.int()) })
const data = z.string().parse(process.argv.at(-1))

const host = hostWithModels()
const env = { ...host.env, FOOTNOTE_LOCAL_MODELS: process.env.FOOTNOTE_LOCAL_MODELS ?? 'off' }
for (const { name, pages, isWithinOne, target } of SETS) {
  const workspace = openWorkspace({ ...host, env, home: join(host.home, name) })
  const { search, corpus } = await workspace.indexFolder(join(data, name, 'files'), () => undefined)
  const questions = readLines(join(data, name, 'questions.jsonl'), questionSchema).filter((row) => row.pages.length > 0)
  const reached: boolean[] = []
  for (const { text, file, pages: gold } of questions) {
    const hits = await search(text, HITS, corpus.within(isWithinOne ? [file] : []))
    const first = [...new Set(hits.map((hit) => `${hit.name} ${hit.page}`))].slice(0, pages)
    reached.push(gold.some((page) => first.includes(`${file} ${page}`)))
  }
  await workspace.close()
  const shareOf = (some: boolean[]): number => Number((some.filter(Boolean).length / some.length).toFixed(3))
  const measure = `${name}: a gold page in the first ${pages}`
  report([
    { measure, value: shareOf(reached), target },
    // Counting from 0. The ranking was tuned on the even ones.
    { measure: `${measure}, odd questions`, value: shareOf(reached.filter((_, index) => index % 2 === 1)) },
  ])
}
