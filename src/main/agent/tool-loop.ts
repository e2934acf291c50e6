import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '@shared/errors'
import { asData } from '@shared/format/escaping'
import { shorten } from '@shared/format/words'
import type { Prompt, Reply } from '@shared/runs/prompts'
import type { ChatMessage, ChatOutcome, ChatReply, ToolCall } from '../models/chat'
import { estimateInputTokens, estimateTokens, takeWithin } from '../models/tokens'
import type { Branch, RunContext } from './context'
import { askUser, stopsRun } from './graph'
import { clip, conversation, roomFor, toolResultAsText } from './prompting'
import { ToolFailure, type PictureResult, type Tool, type ToolResult, type Wording } from './tool'

const MOST_CALLS_A_TURN = 8
const REPLY_TOKENS = 3_000
/** What a turn's results get if there is that much room at all. They get more only where room is left for later turns. */
const PLAIN_TURN_TOKENS = 2_600
const SHORT_RESULT_TOKENS = 150
/** With less room than this for a turn's results, they are better read in a new conversation. */
const ROOMY_TURN_TOKENS = 1_500
/** Left for the messages that carry the results. */
const SLACK_TOKENS = 200
const LAST_TURN = '\n\nYou can make no more calls. Reply now with what you have.'

interface Caller {
  run: RunContext
  branch: Branch
  step: Branch['step']
}

interface ToolLoop {
  system: string
  /** The first message, around what the model gets to read in it. */
  task: (reading: string) => string
  opening: Wording
  tools: Tool[]
  maxTurns: number
  maxCalls?: number
  /** Tokens to leave, with one call, for whatever follows the loop. */
  reserve(): number
  /** What the model has recorded so far, to open a new conversation with. Null if it has recorded nothing. */
  recap?(): string | null
  onNewConversation?(): void
  shouldStop?(): Promise<boolean>
  onText?: (text: string) => void
}

/** A call that was made, and what the model was told of it. */
interface Exchange {
  call: ToolCall
  text: string
  failure: ToolFailure | null
}

export type LoopEnd = { opening: string; exchanges: Exchange[] } & (
  | { end: 'answered'; reply: ChatReply }
  /** Out of turns, calls, context or allowance, repeating itself, or told to stop. */
  | { end: 'capped' }
  | { end: 'failed' }
)

/**
 * Lets the model use the tools until it answers without one. A conversation only grows, since providers refuse edited
 * history and charge less for a repeated start. When one has filled its context or its allowance, a new one starts
 * from what the model has recorded. After a stop or an approval it runs again from its top, out of the journal.
 */
export async function runToolLoop(caller: Caller, loop: ToolLoop): Promise<LoopEnd> {
  const { branch } = caller
  const { maxTurns, maxCalls = Infinity } = loop
  const tools = loop.tools.map(({ spec }) => spec)
  const sizeOf = (messages: ChatMessage[]): number => estimateInputTokens({ messages, tools })
  const affordable = (): number => branch.left().tokens - loop.reserve()
  const roomAfter = (messages: ChatMessage[]): number =>
    Math.min(roomFor(branch, REPLY_TOKENS).input, affordable()) - sizeOf(messages)
  /** Every later request repeats a result, so one turn's results take at most a third of the allowance. */
  const roomForResults = (messages: ChatMessage[]): number => {
    const room = roomAfter(messages) - SLACK_TOKENS
    return Math.max(Math.min(PLAIN_TURN_TOKENS, room), Math.min(room * 0.6, (affordable() - sizeOf(messages)) / 3))
  }
  const opened = (reading: string): ChatMessage[] => conversation(loop.system, loop.task(reading))
  const settle = approvals(caller)

  // Passages that no turn can pay for are still worth showing to the call that follows the loop.
  const least = Math.min(PLAIN_TURN_TOKENS, roomAfter(opened('')) < 0 ? affordable() - SLACK_TOKENS : 0)
  const opening = await loop.opening(Math.max(SHORT_RESULT_TOKENS, least, roomForResults(opened(''))))
  const exchanges: Exchange[] = []
  const seen = new Set<string>()
  let messages = opened(opening)
  let unseen: PictureResult[] = []
  const giveUpPictures = (reason: string): void => unseen.forEach((result) => result.onUnseen(reason))

  for (let turn = 1; turn <= maxTurns; turn++) {
    if (roomAfter(messages) < 0 || branch.left().calls < 2 || (await loop.shouldStop?.())) break
    const maxOutputTokens = roomFor(branch, REPLY_TOKENS).output
    const reply = await branch.ask({ messages, tools, maxOutputTokens }, loop.onText)
    if (!reply?.ok || reply.isBlind)
      giveUpPictures(reply?.ok ? 'the model cannot see pictures' : 'the model gave no reply')
    if (!reply?.ok) return { end: 'failed', opening, exchanges }
    const { text, toolCalls, echo } = reply
    if (toolCalls.length === 0) return { end: 'answered', reply, opening, exchanges }
    loop.onText?.('')

    const calls = toolCalls.slice(0, Math.min(MOST_CALLS_A_TURN, maxCalls - exchanges.length)).map((call, index) => {
      const tool = loop.tools.find(({ spec }) => spec.name === call.name)
      return { call, tool, id: `${turn}.${index}`, wanted: tool?.resultTokens ?? 0 }
    })
    const started = await Promise.all(
      calls.map(({ call, tool, id }) => attempt(caller, () => tool?.call(call.arguments, id) ?? refuse(loop.tools))),
    )
    const results: Awaited<ReturnType<typeof settle>>[] = []
    for (const result of started) results.push(await settle(result))
    unseen = results.filter(isPicture)

    const grown: ChatMessage[] = [...messages, { role: 'assistant', text, toolCalls, echo }]
    // A new conversation opens with text alone.
    const recap = unseen.length === 0 && roomAfter(grown) < ROOMY_TURN_TOKENS ? (loop.recap?.() ?? null) : null
    if (recap !== null) loop.onNewConversation?.()
    const share = roomForResults(recap === null ? grown : opened(recap)) / (calls.filter((c) => c.wanted).length || 1)
    const made: Exchange[] = []
    for (const [index, { call, id, wanted }] of calls.entries()) {
      const result = results[index] ?? ''
      const tokens = Math.floor(Math.max(SHORT_RESULT_TOKENS, Math.min(wanted, share)))
      const failure = result instanceof ToolFailure ? result : null
      const worded =
        result instanceof ToolFailure ? report(caller, call, id, result) : isPicture(result) ? result.wording : result
      made.push({ call, failure, text: clip(typeof worded === 'string' ? worded : await worded(tokens), tokens) })
    }
    exchanges.push(...made)

    const answers = toolCalls.map(({ id }, index) => ({
      role: 'tool' as const,
      toolCallId: id,
      text: made[index]?.text ?? `Not run: make at most ${MOST_CALLS_A_TURN} calls a turn.`,
      ...(isPicture(results[index]) && { picture: results[index].picture }),
    }))
    messages =
      recap === null
        ? [...grown, ...answers]
        : opened([recap, ...made.map(({ call, text }) => toolResultAsText(call, text))].join('\n'))
    // Told in time, the model answers within the cached conversation, and no separate call has to sum up.
    const isFull = roomAfter(messages) < SLACK_TOKENS * 2 || affordable() < sizeOf(messages) * 2 + ROOMY_TURN_TOKENS
    const cannotPayForMore = branch.left().calls < 3 || (isFull && !loop.recap?.())
    const last = messages.at(-1)
    if (last && (turn + 1 === maxTurns || exchanges.length === maxCalls || cannotPayForMore)) last.text += LAST_TURN

    const seenBefore = seen.size
    for (const { call, text } of made) seen.add(JSON.stringify([call.name, call.arguments, text]))
    // No call was left, or the same calls gave the same results: the model is going round in circles.
    if (seen.size === seenBefore) break
  }
  giveUpPictures('no call was left for it')
  return { end: 'capped', opening, exchanges }
}

/** The loop's answer or, where it has none, that of a last call without tools, which gets the latest results that fit. */
export async function answerOf(
  branch: Branch,
  system: string,
  task: ToolLoop['task'],
  loop: LoopEnd,
  onText?: (text: string) => void,
): Promise<ChatOutcome | null> {
  if (loop.end === 'answered' && loop.reply.text.trim() !== '') return loop.reply
  if (loop.end === 'answered') branch.showFallback?.('Its reply was empty.')
  const { opening, exchanges } = loop
  const { input, output } = roomFor(branch, REPLY_TOKENS)
  const room = Math.min(input, branch.left().tokens * 0.6) - estimateTokens(system + task(opening)) - 50
  const results = exchanges.map(({ call, text }) => toolResultAsText(call, text))
  const reading = [opening, ...takeWithin(results.toReversed(), room, String).toReversed()].join('\n')
  return branch.ask({ messages: conversation(system, task(reading)), maxOutputTokens: output }, onText)
}

function isPicture(result: ToolResult | ToolFailure | undefined): result is PictureResult {
  return typeof result === 'object' && 'picture' in result
}

function refuse(tools: Tool[]): never {
  const advice = `There is no such tool. Use ${tools.map(({ spec }) => spec.name).join(', ')}.`
  throw new ToolFailure('unknown-tool', 'The model asked for a tool that does not exist.', { advice })
}

async function attempt({ run }: Caller, call: () => Promise<ToolResult>): Promise<ToolResult | ToolFailure> {
  try {
    return await call()
  } catch (error) {
    if (error instanceof ToolFailure) return error
    if (stopsRun(error, run)) throw error
    return new ToolFailure('failed', `It failed unexpectedly: ${shorten(messageOf(error), 200)}`)
  }
}

/** Puts each call that waits for approval to the user, one at a time. An approval covers one attempt at that input. */
function approvals(
  caller: Caller,
): (result: ToolResult | ToolFailure) => Promise<string | Wording | PictureResult | ToolFailure> {
  let asked = 0
  return async (result) => {
    while (typeof result === 'object' && 'approval' in result) {
      const prompt = { kind: 'tool' as const, id: `tool/${++asked}`, ...result.approval }
      const reply = replyTo(prompt, caller.run)
      const declined = prompt.mayHaveRun
        ? 'You chose not to run it again. Its first attempt may have taken effect.'
        : 'You declined the call.'
      result =
        reply.kind === 'allow'
          ? await attempt(caller, result.proceed)
          : new ToolFailure('declined', declined, { advice: 'The user declined this call.' })
    }
    return result
  }
}

/**
 * Taken from the run's events, where a reply is tied to its prompt. LangGraph hands replies back by position, and may
 * give a node's second question the reply to its first, so it is asked only in order to pause the run.
 */
function replyTo(prompt: Prompt, run: RunContext): Reply {
  for (;;) {
    const entry = run.view().timeline.findLast((one) => one.type === 'prompt' && isDeepStrictEqual(one.prompt, prompt))
    if (entry?.type === 'prompt' && entry.reply) return entry.reply
    askUser(prompt)
  }
}

/** Shows a failure to the user, and returns what to tell the model. */
function report({ step }: Caller, call: ToolCall, id: string, { kind, message, wording }: ToolFailure): string {
  const tool = shorten(call.name.replace('__', ' › ').replaceAll('_', ' '), 80)
  const { label = `${kind === 'declined' ? 'Did not use' : 'Could not use'} ${tool}`, advice = message } = wording
  step(wording.step ?? id, label).failed(label, message)
  return `${asData(advice)} ${kind === 'declined' ? 'Do not ask again.' : 'Correct the call, or go on without it.'}`
}
