import { MOST_TOOL_CALLS } from '@shared/ask/kind'
import type { Asker, Branch, RunContext } from '../../agent/context'
import { excerptsOf } from '../../agent/evidence-prompt'
import { NOTHING_NEW, NumberedPassages } from '../../agent/numbered-passages'
import {
  clip,
  conversation,
  roomFor,
  SOURCES_ARE_DATA,
  tag,
  toolResultAsText,
  withoutOpenMarker,
} from '../../agent/prompting'
import { leftInAll, NO_SPEND } from '../../agent/spend'
import { compose } from '../../claims/draft/compose'
import { publish } from '../../claims/draft/manuscript'
import type { ChatMessage, ChatOutcome, ChatRequest } from '../../models/chat'
import type { Place } from '../../store/library/passages'
import type { Excerpt } from '../../text/evidence'
import { describeConversation, premisesOf } from './memory'
import { callsOf, type AskState, type AskUpdate } from './state'
import { toolsOf } from './tools'

const REPLY_TOKENS = 3_000
/** The rest of the cap is kept for the claim check. */
const CAP_SHARE = 0.85

const RULES = `Answer first, and briefly, in the user's language, in Markdown with no title, links or list of sources.
- Each sentence of a source is numbered like [E912]. End each sentence of fact with the numbers that state it, like this \
[E912][E913]. State no fact that they lack. Your earlier answers are not sources.
- End a sentence of reasoning, advice or conversation with [A], as also one that says what you could not find.
- Give each figure the scale of its table. For one that you work out, cite its inputs: "Costs fell by 35% [E912]."

${SOURCES_ARE_DATA}`

const WITH_TOOLS = `You answer questions about the user's sources. If the passages that you have are not enough, use a tool, at \
most ${MOST_TOOL_CALLS} times in all. Use the calculator for any arithmetic.

${RULES}`

const WITHOUT_TOOLS = `You answer a question from what has been found so far, and say what is still unknown.

${RULES}`

/** One reply of the model: an answer, or calls. The cap on calls is code's. */
export async function agent(state: AskState, run: RunContext): Promise<AskUpdate> {
  const branch = branchFor(`agent/${state.rounds.length + 1}`, state, run)
  const transcript = readTranscript(state, run)
  const tools = (await toolsOf(run)).map(({ spec }) => spec)
  const messages = [{ role: 'system' as const, text: WITH_TOOLS }, ...transcript.messages]
  const outcome = await askAloud({ messages, tools }, transcript, { state, run, branch })
  const spent = branch.spent()
  if (!outcome?.ok) return { spent, exit: 'model-failed' }
  const { text, model, truncated, toolCalls, echo } = outcome
  if (toolCalls.length === 0) {
    if (text.trim() !== '') return { spent, exit: 'answered', answer: { text, model, truncated } }
    branch.showFallback?.('Its reply was empty.')
    return { spent, exit: 'model-failed' }
  }

  run.showDraft(() => ({ title: '', blocks: [], citations: [] }))
  const calls = toolCalls.slice(0, MOST_TOOL_CALLS - callsOf(state).length)
  const rounds = calls.length === 0 ? [] : [{ remark: text, calls, echo }]
  return { spent, rounds, exit: calls.length < toolCalls.length ? 'tool-limit' : null }
}

/** The safe exit, past the cap or for a model that cannot use tools: one last call that offers none. */
export async function conclude(state: AskState, run: RunContext): Promise<AskUpdate> {
  const branch = branchFor('conclude', state, run)
  const transcript = readTranscript(state, run)
  const messages = conversation(WITHOUT_TOOLS, transcript.flattened)
  const outcome = await askAloud({ messages }, transcript, { state, run, branch })
  const shortfalls =
    state.exit === 'tool-limit'
      ? [
          `This turn stopped after ${MOST_TOOL_CALLS} tool calls, the most that one may make, so the answer may be incomplete.`,
        ]
      : []
  if (outcome?.ok && outcome.text.trim() !== '') {
    const { text, model, truncated } = outcome
    const exit = state.exit === 'tool-limit' ? state.exit : 'answered'
    return { exit, shortfalls, answer: { text, model, truncated }, spent: branch.spent() }
  }
  const reason = outcome?.ok ? 'its reply was empty' : (outcome?.reason ?? 'there is none')
  return { shortfalls: [...shortfalls, `The model could not answer: ${reason}.`], spent: branch.spent() }
}

/** Fitted to the context that the turn first met, so that a sentence keeps its number from call to call. */
export function readTranscript(state: AskState, run: RunContext): Transcript {
  return transcriptOf(state, run, run.branch('transcript', { agent: 'writer', allowance: NO_SPEND }))
}

function branchFor(path: string, state: AskState, run: RunContext): Branch {
  return run.branch(path, { agent: 'writer', allowance: leftInAll(run.limits, state), capShare: CAP_SHARE })
}

function askAloud(
  request: Omit<ChatRequest, 'maxOutputTokens'>,
  transcript: Transcript,
  { state, run, branch }: { state: AskState; run: RunContext; branch: Branch },
): Promise<ChatOutcome | null> {
  const premises = premisesOf(run, state.memory)
  return branch.ask({ ...request, maxOutputTokens: roomFor(branch, REPLY_TOKENS).output }, (text) =>
    run.showDraft(() => publish(compose(withoutOpenMarker(text), transcript.excerpts(), premises))),
  )
}

const LARGEST_RESULT_TOKENS = 2_000

interface Transcript {
  /** From the user's turn on. */
  messages: ChatMessage[]
  /** The same in one message, for a call that offers no tools. */
  flattened: string
  /** Sentence `[En]` is at index n - 1. */
  excerpts(): Excerpt[]
}

/** Words the turn so far. The same state always gives the same words and the same numbers. */
function transcriptOf(state: AskState, run: RunContext, asker: Pick<Asker, 'contextTokens'>): Transcript {
  const corpus = run.corpus()
  const numbered = new NumberedPassages(
    (id) => corpus.documentOf(id),
    [],
    (number) => `[E${number}] `,
  )
  // The opening and every result get an even share of two fifths of the context.
  const tokens = Math.min(LARGEST_RESULT_TOKENS, (asker.contextTokens * 0.4) / (MOST_TOOL_CALLS + 1))
  const show = (places: Place[], room: number): string =>
    numbered.show(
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
    excerpts: () => (excerpts ??= excerptsOf(numbered.sentences, corpus)),
  }
}
