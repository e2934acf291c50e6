import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { countOf, interleave } from '@shared/format/words'
import { CAP_REACHED } from '@shared/runs/cap'
import type { Column } from '@shared/table/columns'
import { DOCUMENT_TOKENS } from '@shared/table/estimate'
import { emptyCell, type StoredCell } from '@shared/table/schema'
import type { Branch, RunContext } from '../../agent/context'
import { NumberedPassages } from '../../agent/numbered-passages'
import { askForJson, attributes, roomInQuestion, SOURCES_ARE_DATA } from '../../agent/prompting'
import type { Corpus } from '../../library/corpus'
import { estimateTokens, groupWithin, takeWithin } from '../../models/tokens'
import type { StoredPassage } from '../../store/library/passages'
import { statingSentences } from './cues'
import { UNLIMITED, type Visit } from './state'
import { cellOf } from './values'

export const CAPPED = 'The run reached its cap.'

/** The rest of the cap is kept for checking the values that have been read. */
const READING_CAP_SHARE = 0.92
/** With less of the document than this for each column, the columns are asked in several calls. */
const FEWEST_TOKENS_A_COLUMN = 400
const PASSAGES_A_COLUMN = 12
const OPENING_PASSAGES = 6

const QUESTION = {
  name: 'cells',
  system: `You fill in one row of an evidence table from one document, whose sentences are numbered.

For each column give the "value", and the numbers of the one to three "sentences" that state it.
- text: a short answer in the language of the question, close to the document's own words.
- number: the one figure as the document writes it, with its unit and, from a table, that table's scale. Never work one out.
- yes-no: "yes" or "no". Silence is not a "no".
- choice: exactly one of the choices, or "other" if the document gives an answer that is none of them.

Answer about this document's own subject, not about works that it cites, and never from what you know. Where it does \
not say, the value is null and there are no sentences. ${SOURCES_ARE_DATA}

Reply in JSON, for every column: {"cells": [{"column": 1, "sentences": [14], "value": "212"}]}`,
  schema: z.object({
    cells: z.array(
      z.object({
        column: z.int(),
        sentences: z.array(z.int()).default([]),
        // A model that is not held to the schema writes a figure as a number, and a yes as true.
        value: z.preprocess(
          (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
          z.string().nullable(),
        ),
      }),
    ),
  }),
  wantedOutput: 2_000,
}

/** One call for all of a document's columns, unless the model's context is too small for that. */
export async function readDocument(visit: Visit, corpus: Corpus, run: RunContext): Promise<StoredCell[]> {
  const branch = run.branch(`row/${visit.row}`, {
    agent: 'analyst',
    allowance: UNLIMITED,
    isDispensable: true,
    capShare: READING_CAP_SHARE,
  })
  const room = roomInQuestion(branch, QUESTION)
  const most = Math.max(1, Math.floor(room / FEWEST_TOKENS_A_COLUMN))
  const cells: StoredCell[] = []
  for (const columns of groupWithin(visit.columns, room / 3, most, describeColumns)) {
    const tokens = Math.min(DOCUMENT_TOKENS, room - estimateTokens(describeColumns(columns)))
    cells.push(...(await ask({ ...visit, columns }, tokens, corpus, branch, run)))
  }
  return cells
}

async function ask(
  visit: Visit,
  tokens: number,
  corpus: Corpus,
  branch: Branch,
  run: RunContext,
): Promise<StoredCell[]> {
  const { columns, snapshotId } = visit
  const all = corpus.passagesOf(snapshotId)
  const newNumbering = (): NumberedPassages => new NumberedPassages((id) => corpus.documentOf(id))
  let numbered = newNumbering()
  let view = takeWithin(all, tokens, ({ text }) => text).length === all.length ? numbered.show(all, tokens) : null
  if (view === null || view.left > 0) {
    numbered = newNumbering()
    view = numbered.show(await likeliest(visit, all, branch, run), tokens)
  }
  if (numbered.isEmpty) {
    const reason = all.length === 0 ? 'It holds nothing but references.' : 'None of it fits the model’s context.'
    return columns.map(() => emptyCell('unfilled', reason))
  }

  const answer = await askForJson(branch, QUESTION, `${view.text}\n${describeColumns(columns)}`)
  if (!answer.ok) {
    const reason = answer.problem === CAP_REACHED ? CAPPED : `The model failed: ${answer.problem}.`
    return columns.map(() => emptyCell('unfilled', reason))
  }
  const inPart = `The model read the likeliest ${view.shown.length} of its ${countOf(all.length, 'passage')}, and found no answer.`
  const missing = corpus.missingFrom(snapshotId)
  const inCopy = missing && `The model found no answer in what could be read. ${missing}`
  return columns.map((column, index) => {
    const given = answer.value.cells.find((cell) => cell.column === index + 1)
    if (!given) return emptyCell('unfilled', 'The model left this column out of its reply.')
    const ranges = numbered.resolve([{ sentences: given.sentences, note: '' }]).flatMap((finding) => finding.ranges)
    return cellOf(column, given.value, ranges, corpus) ?? emptyCell('not-reported', view.left > 0 ? inPart : inCopy)
  })
}

/** The document's opening and each column's best matches in turn, and then the rest in order. */
async function likeliest(
  { snapshotId, columns }: Visit,
  all: StoredPassage[],
  branch: Branch,
  { library, signal }: RunContext,
): Promise<StoredPassage[]> {
  const questions = columns.map(({ question, choices }) => [question, ...choices].join(' '))
  // Recorded, since a search by meaning may answer differently once more has been embedded.
  const starts = await branch.record('retrieval', { snapshotId, questions }, z.array(z.int()), async () => {
    const matches = await Promise.all(
      questions.map(async (question) => {
        const found = await library.search.find(question, [snapshotId], PASSAGES_A_COLUMN, signal, { reranked: 0 })
        const stating = new Set(statingSentences(question, all).map(({ passage }) => passage))
        return interleave([[...stating].slice(0, PASSAGES_A_COLUMN), found])
      }),
    )
    return interleave([all.slice(0, OPENING_PASSAGES), ...matches]).map(({ start }) => start)
  })
  const byStart = new Map(all.map((passage) => [passage.start, passage]))
  return [...new Set([...starts.flatMap((start) => byStart.get(start) ?? []), ...all])]
}

function describeColumns(columns: Column[]): string {
  return columns
    .map(({ question, type, choices }, index) => {
      const about = attributes({ id: index + 1, type, choices: choices.join(' | ') || null })
      return `<column${about}>${asData(question)}</column>`
    })
    .join('\n')
}
