import type { Turn } from '@shared/ask/kind'
import { fromData } from '@shared/format/escaping'
import { countOf, shorten } from '@shared/format/words'
import { isDoubt, sentencesOf, textOf } from '@shared/report/reading'
import type { RunView } from '@shared/runs/view'
import { linesOfTable } from '@shared/table/report'
import type { Asker, Branch, RunContext } from '../../agent/context'
import { clip, conversation, roomFor, SOURCES_ARE_DATA, tag } from '../../agent/prompting'
import { estimateTokens, takeWithin } from '../../models/tokens'

/** Past the first count, all but the second are summarised, so that this takes a call only every few turns. */
const RECENT_TURNS = { most: 6, kept: 3 }
const SUMMARY_TOKENS = 400
const RECENT_TOKENS = 4_000

const SUMMARISE = `You keep the memory of a conversation about some research. Merge the earlier summary and the turns below \
into one summary of at most 200 words: what the user wants, what they have told you, and the names and figures that were \
established. Reply with the summary alone. ${SOURCES_ARE_DATA}`

/** The memory of the latest turn that has one, brought up to date. */
export async function remember(run: RunContext, branch: Branch): Promise<Turn['memory']> {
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
