import { z } from 'zod'
import { UserError } from '@shared/errors'
import { shorten } from '@shared/format/words'
import {
  columnSchema,
  columnTypeSchema,
  describeColumn,
  MAX_COLUMN_LENGTH,
  MAX_COLUMNS,
  parseColumn,
  withColumns,
  type Column,
} from '@shared/table/columns'
import { costsMoney, DOCUMENT_TOKENS, workFor, type Workload } from '@shared/table/estimate'
import { awaitsCheck } from '@shared/table/view'
import { taskOf, type Branch, type RunContext } from '../../agent/context'
import { askUser } from '../../agent/graph'
import { askForJson, clip, SOURCES_ARE_DATA, tag } from '../../agent/prompting'
import { earlierTable, layoutOf } from './layout'
import { UNLIMITED, type TableState, type TableUpdate } from './state'

const TITLES_SHOWN = 12

const QUESTION = {
  name: 'columns',
  system: `You design an evidence table, which has a row for each of the user's documents and a column for each question.

- Where the user names the columns, use exactly those, in their words. Otherwise propose three to six that serve the goal.
- "question": short, asks one thing of a single document, and is clear without the goal. No column for the title or \
the file's name: the table has those.
- "type": number for one figure, yes-no, choice where a few "choices" cover nearly every document, and otherwise text.
- Give the whole list, with any current columns unchanged unless the user asks to change or remove them. Keep \
their order. "isAdded" is false for a current column, even a reworded one, and true for one that asks something else.

Write in the language of the goal. ${SOURCES_ARE_DATA}

Reply in JSON: {"columns": [{"question": "Sample size", "type": "number", "choices": [], "isAdded": true}]}`,
  schema: z.object({
    columns: z.array(
      z.object({
        question: z.string(),
        // Any text passes, so that one odd type does not cost the list.
        type: z.string().meta({ enum: columnTypeSchema.options }),
        choices: z.array(z.string()).default([]),
        isAdded: z.boolean().default(false),
      }),
    ),
  }),
  wantedOutput: 2_000,
}

/** From the goal at first, and then from the user's latest feedback. Without a model, their words are the columns. */
export async function proposeColumns(state: TableState, run: RunContext): Promise<TableUpdate> {
  const { columns, wish, round } = state
  if (wish === null) return {}
  const inOwnWords = withColumns(columns, columnsIn(wish)).slice(0, Math.max(MAX_COLUMNS, columns.length))
  if (!run.hasModel) return { columns: inOwnWords }

  const branch = run.branch(`columns/${round}`, { agent: 'orchestrator', allowance: UNLIMITED })
  const step = branch.step('propose', 'Choosing the columns')
  const answer = await askForJson(branch, QUESTION, describeWish(state, run, branch))
  const proposed = answer.ok ? usable(answer.value.columns) : []
  if (proposed.length > 0) step.done('Proposed the columns')
  else {
    const problem = answer.ok ? 'its list was empty' : answer.problem
    step.failed('The columns are in your own words', `The model could not propose any: ${problem}.`)
  }
  // Only feedback may take away a column that the user has typed or filled.
  const kept = round === 0 ? withColumns(withColumns(columns, proposed), columns) : proposed
  return { columns: proposed.length > 0 ? kept.slice(0, MAX_COLUMNS) : inOwnWords, spent: branch.spent() }
}

/** A column for each line or question, or for each item of a list on one line, with or without a "For each paper:". */
export function columnsIn(text: string): Column[] {
  const list = /^[^\n?[]*:\s([\s\S]*\S[\s\S]*)$/.exec(text)?.[1]?.trim() ?? text.trim()
  // A comma within a question, a figure or brackets separates nothing.
  const separator = /[\n?]/.test(list)
    ? /\n|;\s|(?<=\?)[,;]?\s(?!\s*\[)/
    : /(?:[;；，、]|(?<!\d),|,(?!\d))(?![^[(]*[\])])/
  return usable(
    list.split(separator).map((item) => parseColumn(item.trim().replace(/^(?:[-*•]|\d+[.)]|and)\s+|\.$/g, ''))),
  )
}

/** A column whose type makes no sense becomes text. */
function usable(columns: { question: string; type: string; choices: string[]; isAdded?: boolean }[]): Column[] {
  const checked = columns.flatMap(({ type, choices, isAdded, ...rest }) => {
    const question = shorten(rest.question, MAX_COLUMN_LENGTH)
    const typed = columnSchema.safeParse({ question, type, choices: type === 'choice' ? choices : [] })
    const column = typed.data ?? columnSchema.safeParse({ question, type: 'text', choices: [] }).data
    return column ? { ...column, ...(isAdded && { isAdded }) } : []
  })
  return withColumns([], checked)
}

function describeWish({ columns, wish, round }: TableState, run: RunContext, { contextTokens }: Branch): string {
  const corpus = run.corpus()
  const titles = corpus.snapshotIds.slice(0, TITLES_SHOWN).map((id) => shorten(corpus.documentOf(id).title, 100))
  const eighth = contextTokens / 8
  return [
    tag('goal', clip(run.input.question, eighth)),
    tag('some-documents', clip(titles.join('\n'), eighth)),
    ...(columns.length > 0 ? [tag('current-columns', clip(columns.map(describeColumn).join('\n'), 2 * eighth))] : []),
    ...(round > 0 && wish !== null ? [tag('feedback', clip(wish, eighth))] : []),
  ].join('\n')
}

/** With the numbering of its sentences. */
const BYTES_A_TOKEN = 3.3

/** The user sees the columns and the estimate first, unless they have asked to be stopped only for money. */
export function reviewColumns({ columns, round }: TableState, run: RunContext): TableUpdate {
  if (columns.length > MAX_COLUMNS)
    throw new UserError(`A table holds at most ${MAX_COLUMNS} columns. Add fewer, or make a second table.`)
  const workload = workloadOf(run)
  const approved = { isApproved: true, usesModel: run.hasModel }
  const shown = run.view().timeline.findLast((entry) => entry.type === 'prompt')?.prompt
  if (!taskOf(run, 'table').reviews && !shown && !costsMoney(workFor(columns, workload))) return approved

  const reply = askUser({ kind: 'columns', id: `columns/${round}`, columns, workload })
  if (reply.kind === 'feedback') return { round: round + 1, wish: reply.text, columns: reply.columns ?? columns }
  const chosen = reply.kind === 'fill' ? reply.columns : columns
  // The user may have set up a paid model while the prompt was open.
  const wasFree = shown?.kind === 'columns' && !costsMoney(workFor(chosen, shown.workload))
  if (wasFree && costsMoney(workFor(chosen, workload))) return { round: round + 1, wish: null, columns: chosen }
  return { ...approved, columns: chosen }
}

function workloadOf(run: RunContext): Workload {
  const { prices, estimate } = run
  const known = earlierTable(run)?.columns ?? []
  const corpus = run.corpus()
  const groups = new Map<string, Workload['groups'][number]>()
  const { rows } = layoutOf(known, run.hasModel, run)
  for (const { document, cells } of rows) {
    if (!document) continue
    const filled = cells.flatMap((cell, index) => (cell ? index : []))
    const group = groups.get(filled.join()) ?? { filled, documents: 0, tokens: 0 }
    group.documents += 1
    group.tokens += Math.min(DOCUMENT_TOKENS, Math.ceil(corpus.bytesOf(document.snapshotId) / BYTES_A_TOKEN))
    groups.set(filled.join(), group)
  }
  const terms = prices && estimate && { reader: prices.reader, checker: prices.writer, cap: estimate.cap }
  const unchecked = rows.flatMap(({ cells }) => cells.filter(awaitsCheck)).length
  return { known, groups: [...groups.values()], unchecked, terms }
}
