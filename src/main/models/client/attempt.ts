import { modelNameOf } from '@shared/contract/model-words'
import type { Price } from '@shared/contract/providers'
import { UserError } from '@shared/errors'
import type { Usage } from '@shared/runs/events'
import { nameOf, serverOf, type ModelAccess } from '../../platform/providers'
import type { ChatOptions, ChatReply, ChatRequest } from '../chat'
import { usageOf } from '../prices'
import { causeOf } from '../provider-error'
import { SilenceError, watchSilence } from '../silence'
import { estimateInputTokens } from '../tokens'
import { Transcript } from '../transports/transcript'
import type { Exchange, Transport } from '../transports/transport'
import { classifyFailure, type Failure } from './failures'
import type { Timing } from './retry-policy'

const NOTHING: Usage = { inputTokens: 0, outputTokens: 0, costUsd: 0 }

/** One model, and the means to reach it. */
export interface Route {
  access: ModelAccess
  /** Asked for each call, since some providers charge by the hour of the day. Null is unknown. */
  price(): Price | null
  /** What a prompt and its answer are fitted to. */
  contextTokens: number
  /** The most that the model takes. Reasoning may use what lies beyond `contextTokens`. */
  windowTokens: number
  transport(): Promise<Transport>
  fetch: typeof fetch
  timing: Timing
}

export interface Plan extends Pick<Exchange, 'request' | 'features' | 'reasons'> {
  startsWithReasoning: boolean
  /** Whether a reply, cut off at this allowance, should be asked for again with more room to reason. */
  needsMoreRoom(reply: Transcript, sent: ChatRequest): boolean
}

export type AttemptEnd =
  | { end: 'reply'; reply: ChatReply; transcript: Transcript }
  | { end: 'failure'; failure: Failure }
  | { end: 'unpaid'; reason: string }

/** One request, admitted by the meter and settled with it. Rejects only when aborted. */
export async function attempt(route: Route, plan: Plan, options: ChatOptions): Promise<AttemptEnd> {
  const { access, contextTokens } = route
  const { features, reasons } = plan
  const { signal, meter, onText, onSilence } = options
  const send = await route.transport()
  signal.throwIfAborted()
  const price = route.price()
  const ticket = await meter?.admit({
    model: modelNameOf(access),
    price,
    inputTokens: estimateInputTokens(plan.request),
    maxOutputTokens: plan.request.maxOutputTokens,
  })
  if (typeof ticket === 'string') return { end: 'unpaid', reason: ticket }
  if (signal.aborted) {
    ticket?.settle(NOTHING, 'cancelled')
    throw signal.reason
  }

  const request = { ...plan.request, maxOutputTokens: ticket?.maxOutputTokens ?? plan.request.maxOutputTokens }
  const transcript = new Transcript(request, plan.startsWithReasoning, onText)
  const watch = watchSilence(route, () => transcript.length, onSilence)
  let failure: Failure | null
  try {
    const both = AbortSignal.any([signal, watch.signal])
    await send({ access, request, features, reasons, contextTokens, fetch: watch.fetch, signal: both, transcript })
    if (transcript.ending === null) throw new Error('its reply ended early')
    failure = faultIn(transcript, access, () => plan.needsMoreRoom(transcript, request))
  } catch (error) {
    failure = failureOf(watch.signal.reason ?? error, access, plan)
  }
  // A request that we gave up on may have been worked on, though nothing came of it.
  const mayBeBilled = transcript.isAccepted || signal.aborted || watch.signal.aborted
  watch.stop()

  // A reply that broke off brings no count, and its reasoning may have been hidden.
  if (reasons && ticket?.isCapped && transcript.ending === null)
    transcript.counted.outputTokens ??= request.maxOutputTokens
  const usage = mayBeBilled ? usageOf(transcript.tokens(), price) : NOTHING
  ticket?.settle(usage, signal.aborted ? 'cancelled' : (failure?.reason ?? null))
  signal.throwIfAborted()
  if (failure) return { end: 'failure', failure }
  const reply: ChatReply = { ok: true, model: modelNameOf(access), ...transcript.content(), usage }
  if (transcript.echo && reply.toolCalls.length > 0)
    reply.echo = { model: nameOf(access), data: JSON.stringify(transcript.echo), tokens: usage.outputTokens }
  return { end: 'reply', reply, transcript }
}

function faultIn(transcript: Transcript, access: ModelAccess, needsMoreRoom: () => boolean): Failure | null {
  if (transcript.ending === 'declined') return { action: 'refuse', reason: 'the model declined to answer' }
  if (transcript.ending === 'garbled') {
    const reason = `${serverOf(access)} could not hold its model’s reply to the schema.`
    return { action: 'retry', trouble: 'garbled', reason, waitMs: null }
  }
  const isCrowdedOut = transcript.ending === 'truncated' && needsMoreRoom()
  return isCrowdedOut ? { action: 'make-room', reason: 'it spent its reply on reasoning' } : null
}

function failureOf(error: unknown, access: ModelAccess, { features }: Plan): Failure {
  if (error instanceof SilenceError) return { action: 'leave', reason: `${serverOf(access)} ${error.message}.` }
  const cause = causeOf(error)
  if (cause instanceof UserError) return { action: 'leave', reason: cause.message }
  return classifyFailure(cause.without(access.key), access, features, Date.now())
}
