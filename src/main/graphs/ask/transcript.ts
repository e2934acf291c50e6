import { MOST_TOOL_CALLS } from '@shared/ask/turns'
import type { Asker, RunContext } from '../../agent/context'
import { Desk, NOTHING_NEW } from '../../agent/numbered-passages'
import { clip, tag, toolResultAsText } from '../../agent/prompting'
import type { ChatMessage } from '../../models/chat'
import type { Place } from '../../store/library/passages'
import type { Excerpt } from '../../text/evidence'
import { describeConversation } from '../../workflows/ask/memory'
import { callsOf, type AskState } from '../../workflows/ask/state'
import { excerptsOf } from '../excerpts'

const LARGEST_RESULT_TOKENS = 2_000

export interface Transcript {
  /** From the user's turn on. */
  messages: ChatMessage[]
  /** The same in one message, for a call that offers no tools. */
  flattened: string
  /** Sentence `[En]` is at index n - 1. */
  excerpts(): Excerpt[]
}

/** Words the turn so far. The same state always gives the same words and the same numbers. */
export function transcriptOf(state: AskState, run: RunContext, asker: Pick<Asker, 'contextTokens'>): Transcript {
  const corpus = run.corpus()
  const desk = new Desk(
    (id) => corpus.documentOf(id),
    [],
    (number) => `[E${number}] `,
  )
  // The opening and every result get an even share of two fifths of the context.
  const tokens = Math.min(LARGEST_RESULT_TOKENS, (asker.contextTokens * 0.4) / (MOST_TOOL_CALLS + 1))
  const show = (places: Place[], room: number): string =>
    desk.show(
      places.map((place) => corpus.passageAt(place)),
      room,
    ).text

  const task = [
    `Today is ${run.input.date}.`,
    describeConversation(run, state.memory, asker),
    show(state.opening, Math.max(tokens, Math.min(LARGEST_RESULT_TOKENS, asker.contextTokens / 8))),
    tag('question', clip(run.input.question, asker.contextTokens / 10)),
  ].filter(Boolean)
  const results = state.results.map(({ text, places }) =>
    places.length === 0 ? clip(text, tokens) : `${show(places, tokens) || NOTHING_NEW}\n${text}`.trim(),
  )

  const calls = callsOf(state)
  const exchanges = state.rounds.flatMap(({ remark, calls: toolCalls, echo }): ChatMessage[] => [
    { role: 'assistant', text: remark, toolCalls, echo },
    ...toolCalls.map((call) => ({
      role: 'tool' as const,
      toolCallId: call.id,
      text: results[calls.indexOf(call)] ?? '',
    })),
  ])
  const flat = calls.map((call, index) => toolResultAsText(call, results[index] ?? ''))
  let excerpts: Excerpt[] | undefined
  return {
    messages: [{ role: 'user', text: task.join('\n') }, ...exchanges],
    flattened: [...task.slice(0, -1), ...flat, ...task.slice(-1)].join('\n'),
    excerpts: () => (excerpts ??= excerptsOf(desk.sentences, corpus)),
  }
}
