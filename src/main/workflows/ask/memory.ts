import { z } from 'zod'
import type { Turn } from '@shared/ask/kind'
import { fromData } from '@shared/format/escaping'
import { countOf, interleave, shorten } from '@shared/format/words'
import { isDoubt, sentencesOf, textOf } from '@shared/report/reading'
import type { RunView } from '@shared/runs/view'
import { linesOfTable } from '@shared/table/report'
import type { Asker, Branch, RunContext, StepHandle } from '../../agent/context'
import { clip, conversation, roomFor, SOURCES_ARE_DATA, tag } from '../../agent/prompting'
import { leftInAll } from '../../agent/spend'
import type { Progress } from '../../library/indexing/folders'
import { needOf } from '../../library/needs'
import { describeUnusable, unusableAmong } from '../../library/selection'
import { estimateTokens, takeWithin } from '../../models/tokens'
import { prepareSearch, readAdded, readLinksIn } from '../../steps/given-sources'
import { wholeReadingOf } from '../../steps/whole-documents'
import { placeSchema, type Place } from '../../store/library/passages'
import type { Source } from '../../store/runs/sources'
import type { SourceRange } from '../../text/evidence'
import { evaluateArithmetic } from '../../text/figures/arithmetic'
import { closestTo } from '../../text/terms'
import { Documents, findPassages } from '../../tools/documents'
import { listTools } from '../../tools/mcp-calls'
import type { AskState, AskUpdate } from './state'

/** Past the first count, all but the second are summarised, so that this takes a call only every few turns. */
const RECENT_TURNS = { most: 6, kept: 3 }
const SUMMARY_TOKENS = 400
const RECENT_TOKENS = 4_000

const SUMMARISE = `You keep the memory of a conversation about some research. Merge the earlier summary and the turns below \
into one summary of at most 200 words: what the user wants, what they have told you, and the names and figures that were \
established. Reply with the summary alone. ${SOURCES_ARE_DATA}`

/** The memory of the latest turn that has one, brought up to date. */
async function remember(run: RunContext, branch: Branch): Promise<Turn['memory']> {
  const { length, viewAt } = run.thread
  let memory: Turn['memory'] | undefined
  for (let index = length - 1; index >= 0 && !memory; index--) memory = viewAt(index).turn?.memory
  memory ??= { turns: 0, summary: '' }
  if (length - memory.turns <= RECENT_TURNS.most) return memory

  const turns = length - RECENT_TURNS.kept
  const old = viewsBetween(run, memory.turns, turns)
  const step = run.hasModel ? branch.step('summarise', 'Summarising earlier turns') : null
  const room = roomFor(branch, SUMMARY_TOKENS * 2)
  const told = describeTurns(old, Math.min(RECENT_TOKENS, room.input / 2))
  const messages = conversation(SUMMARISE, `${tag('earlier-summary', memory.summary)}\n${told}`)
  const outcome = await branch.ask({ messages, maxOutputTokens: room.output })
  step?.done(`Summarised ${countOf(old.length, 'earlier turn')}`)
  const written = outcome?.ok ? fromData(outcome.text).trim() : ''
  return { turns, summary: written === '' ? listQuestions(memory.summary, old) : clip(written, SUMMARY_TOKENS) }
}

/** The conversation so far, in at most about a quarter of the context. */
export function describeConversation(
  run: RunContext,
  { turns, summary }: Turn['memory'],
  asker: Pick<Asker, 'contextTokens'>,
): string {
  const tokens = Math.min(RECENT_TOKENS, asker.contextTokens / 6)
  const recent = describeTurns(viewsBetween(run, turns, run.thread.length), tokens)
  return [summary && tag('summary-of-earlier-turns', clip(summary, asker.contextTokens / 12)), recent]
    .filter(Boolean)
    .join('\n')
}

/** What a calculation may build on: the user's recent words, and the answers that stood their check. */
export function premisesOf(run: RunContext, { turns, summary }: Turn['memory']): string[] {
  const said = viewsBetween(run, turns, run.thread.length).flatMap(({ question, report }) => [
    question,
    ...sentencesOf(report?.blocks ?? []).flatMap((sentence) => (isDoubt(sentence) ? [] : textOf(sentence))),
  ])
  return [run.input.date, run.input.question, summary, ...said]
}

function viewsBetween({ thread }: RunContext, from: number, to: number): RunView[] {
  return Array.from({ length: to - from }, (_, offset) => thread.viewAt(from + offset))
}

/** The latest first gets the room that it needs, up to half of what is left. */
function describeTurns(views: RunView[], tokens: number): string {
  let left = tokens
  const described = views.toReversed().map(({ question, report, table }, index) => {
    const share = index === views.length - 1 ? left : left / 2
    const asked = tag('user-asked', clip(question, share / 2))
    const sentences = sentencesOf(report?.blocks ?? []).map(
      (sentence) => `${textOf(sentence)}${isDoubt(sentence) ? ' (doubtful)' : ''}`,
    )
    const answer = linesOfTable(table) || sentences.join(' ') || '(No answer.)'
    const text = `${asked}\n${tag('you-answered', clip(answer, share - estimateTokens(asked)))}`
    left = Math.max(0, left - estimateTokens(text))
    return text
  })
  return described.toReversed().join('\n')
}

/** The fallback: the latest of the user's own questions. */
function listQuestions(summary: string, views: RunView[]): string {
  const lines = [
    ...summary.split('\n').filter(Boolean),
    ...views.map(({ question }) => `Asked: ${shorten(question, 160)}`),
  ]
  return takeWithin(lines.toReversed(), SUMMARY_TOKENS, String).toReversed().join('\n')
}

const wholeSchema = z.object({ snapshotId: z.string(), changesOnly: z.boolean() })
const OPENING = { cited: 4, found: 4 }

/** Readies a turn: its files and links, its memory, and the passages that it is likeliest to need. */
export async function recall(state: AskState, run: RunContext): Promise<AskUpdate> {
  const { question, reach } = run.input
  const branch = run.branch('recall', { agent: 'analyst', allowance: leftInAll(run.limits, state) })
  await readAdded(run)
  await readLinksIn([question], run)
  await prepareSearch(run, branch)
  const step = branch.step('sources', 'Looking through the sources')
  const indexed = reach.documents ? await readNeeded(run, step) : []
  const unusable = unusableAmong(indexed, run.input).map(describeUnusable)

  const documents = new Documents(run, branch)
  const needsPassages = run.hasModel && !evaluateArithmetic(question).ok
  const { items: opening, unread = 0 } = needsPassages
    ? await documents.lookUp('opening', question, placeSchema, { question }, async (corpus) => {
        const held = new Set(corpus.snapshotIds)
        const cited = citedLately(run).filter(({ snapshotId }) => held.has(snapshotId))
        const found = await findPassages(run, corpus, question, OPENING.found)
        return { items: interleave<Place>([cited.slice(0, OPENING.cited), found]) }
      })
    : { items: [], unread: 0 }
  const { items: whole } = await documents.lookUp('whole', question, wholeSchema, 'none', (corpus) => {
    const reading = wholeReadingOf(run, question, corpus)
    return { items: reading?.snapshotIds.map((snapshotId) => ({ ...reading, snapshotId })) ?? [] }
  })
  step.done('Looked through the sources')

  const memory = await remember(run, branch)
  return {
    memory,
    opening,
    unread,
    whole: whole[0]
      ? { snapshotIds: whole.map(({ snapshotId }) => snapshotId), changesOnly: whole[0].changesOnly }
      : null,
    exit: run.hasModel ? null : 'no-model',
    notes: run.hasModel ? (await listTools(run)).problems : [],
    shortfalls: unusable,
    spent: branch.spent(),
  }
}

/** Waits for the library's files that the question needs. */
function readNeeded({ library, input, signal }: RunContext, step: StepHandle): Promise<Source[]> {
  const onProgress = ({ done, total }: Progress): void => step.progress(done, total)
  return library.sources.read(input, { signal, onProgress, need: needOf([input.question]) })
}

/** The evidence of the latest report and the latest answer that bears on the question, or else the answer's own. */
function citedLately({ thread, input }: RunContext): SourceRange[] {
  const last = thread.length > 0 ? thread.viewAt(thread.length - 1).report : null
  const claims = [last, thread.latestReport()?.report].flatMap((report) =>
    sentencesOf(report?.blocks ?? []).flatMap((sentence) =>
      sentence.citations
        .flatMap((number) => report?.citations[number - 1] ?? [])
        .map((citation) => ({ citation, sentence })),
    ),
  )
  const closest = closestTo(
    input.question,
    claims,
    OPENING.cited,
    ({ citation, sentence }) => `${textOf(sentence)} ${citation.quote}`,
  )
  return closest.length > 0 ? closest.map(({ citation }) => citation) : (last?.citations ?? [])
}
