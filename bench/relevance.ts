import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { z } from 'zod'
import { bestQuotes } from '../src/main/library/best-quotes'
import { Corpus } from '../src/main/library/corpus'
import { Library } from '../src/main/library/library'
import { createSearch } from '../src/main/library/search/search'
import { createNodeHost } from '../src/main/node-host'
import { openDatabase } from '../src/main/store/database'
import { corpusAsFolder, readLines, scratchFolder } from './support/data'

// Does Quotes only cite the right document when there is one, and stay silent when there is none? Each set's
// questions are put to its own corpus and to the other's. The baseline cites the top keyword hits, whatever they are.

const QUOTES = 5
const data = z.string().parse(process.argv.at(-1))

interface Question {
  text: string
  gold: string[]
}

function hotpotQuestions(): Question[] {
  const row = z.object({ question: z.string(), gold_ids: z.array(z.string()) })
  return readLines(join(data, 'hotpotqa', 'questions.jsonl'), row).map((q) => ({ text: q.question, gold: q.gold_ids }))
}

function scifactQuestions(): Question[] {
  const labels = readFileSync(join(data, 'scifact', 'qrels.tsv'), 'utf8')
    .split('\n')
    .map((line) => line.split('\t'))
  return readLines(join(data, 'scifact', 'queries.jsonl'), z.object({ _id: z.string(), text: z.string() })).map(
    ({ _id, text }) => ({ text, gold: labels.flatMap(([query, document]) => (query === _id ? (document ?? []) : [])) }),
  )
}

async function corpusOf(set: string): Promise<Corpus> {
  const home = scratchFolder()
  const db = openDatabase(join(home, 'footnote.db'))
  const library = new Library(db, { ...createNodeHost(), home }, createSearch(db))
  const options = { signal: new AbortController().signal, onProgress: () => undefined }
  const sources = await library.readFolder(corpusAsFolder(join(data, set, 'corpus.jsonl')), options)
  await library.close()
  return new Corpus(db, sources)
}

const sets = [
  { name: 'HotpotQA', questions: hotpotQuestions(), corpus: await corpusOf('hotpotqa') },
  { name: 'SciFact', questions: scifactQuestions(), corpus: await corpusOf('scifact') },
]
const methods = {
  'Quotes only': (corpus: Corpus, text: string) => bestQuotes(corpus, text, QUOTES).ranges,
  'top keyword hits': (corpus: Corpus, text: string) => corpus.search(text, QUOTES),
}

console.table(
  sets.flatMap(({ name, questions, corpus }) =>
    Object.entries(methods).map(([method, find]) => {
      const other = sets.find((set) => set.name !== name)?.corpus ?? corpus
      const answers = questions.map(({ text, gold }) =>
        find(corpus, text).map(({ snapshotId }) => gold.includes(basename(corpus.documentOf(snapshotId).name, '.md'))),
      )
      const share = (flags: boolean[]): number => Number((flags.filter(Boolean).length / flags.length).toFixed(2))
      return {
        questions: name,
        method,
        'cites a gold document': share(answers.map((cited) => cited.includes(true))),
        'citations that are gold': share(answers.flat()),
        'cites the unrelated corpus': share(questions.map(({ text }) => find(other, text).length > 0)),
      }
    }),
  ),
)
