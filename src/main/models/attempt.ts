import { UserError } from '@shared/errors'
import type { Usage } from '@shared/events'
import { modelNameOf } from '@shared/model-words'
import type { Price } from '@shared/providers'
import { type ModelAccess, PROVIDERS } from '../providers'
import type { ChatOptions, ChatReply, ChatRequest } from './chat'
import { classifyFailure, type Failure, STALLED } from './failures'
import type { Feature } from './features'
import type { Timing } from './patience'
import { causeOf } from './rebuff'
import { estimateInputTokens } from './tokens'
import { Transcript } from './transports/transcript'
import type { Transport } from './transports/transport'

/** A model on the user's CPU may read a long prompt for minutes before its first token; a hosted one may reason. */
const STALL_MS = { hosted: 3 * 60_000, local: 15 * 60_000 }
const WATCH_EVERY_MS = 250
const NOTHING: Usage = { inputTokens: 0, outputTokens: 0, costUsd: 0 }

/** One model, and the means to reach it. */
export interface Route {
  access: ModelAccess
  price: Price | null
  contextTokens: number
  transport(): Promise<Transport>
  fetch: typeof fetch
  timing: Timing
}

export type AttemptEnd =
  | { end: 'reply'; reply: ChatReply; headers: Headers }
  | { end: 'failure'; failure: Failure }
  | { end: 'unpaid'; reason: string }

/** One request, admitted by the meter and settled with it. Rejects only when aborted. */
export async function attempt(
  route: Route,
  planned: ChatRequest,
  features: ReadonlySet<Feature>,
  { signal, meter, onText }: ChatOptions,
): Promise<AttemptEnd> {
  const { access, price, contextTokens, fetch, timing } = route
  const send = await route.transport()
  signal.throwIfAborted()
  const ticket = await meter?.admit({
    model: modelNameOf(access),
    price,
    inputTokens: estimateInputTokens(planned),
    maxOutputTokens: planned.maxOutputTokens,
  })
  if (typeof ticket === 'string') return { end: 'unpaid', reason: ticket }
  if (signal.aborted) {
    ticket?.settle(NOTHING, 'cancelled')
    throw signal.reason
  }

  const request = { ...planned, maxOutputTokens: ticket?.maxOutputTokens ?? planned.maxOutputTokens }
  const transcript = new Transcript(request, () => timing.now(), onText)
  const stop = new AbortController()
  const stallMs = isHosted(access) ? STALL_MS.hosted : STALL_MS.local
  const watchdog = setInterval(() => {
    if (timing.now() - transcript.heardAt > stallMs) stop.abort(new Error(STALLED))
  }, WATCH_EVERY_MS)

  let failure: Failure | null
  try {
    const both = AbortSignal.any([signal, stop.signal])
    await send({ access, request, features, contextTokens, fetch, signal: both, transcript })
    if (transcript.ending === null) throw new Error('its reply ended early')
    failure = faultIn(transcript)
  } catch (error) {
    const cause = causeOf(stop.signal.reason ?? error)
    failure =
      cause instanceof UserError
        ? { action: 'leave', reason: cause.message }
        : classifyFailure(cause.without(access.key), access, features, Date.now())
  }
  // A request that we gave up on may have been worked on, though nothing came of it.
  const mayBeBilled = transcript.isAccepted || signal.aborted || stop.signal.aborted
  clearInterval(watchdog)
  stop.abort()

  const usage = mayBeBilled ? priced(transcript.tokens(), price) : NOTHING
  ticket?.settle(usage, signal.aborted ? 'cancelled' : (failure?.reason ?? null))
  signal.throwIfAborted()
  if (failure) return { end: 'failure', failure }
  const reply: ChatReply = { ok: true, model: modelNameOf(access), ...transcript.content(), usage }
  return { end: 'reply', reply, headers: transcript.headers }
}

function faultIn(transcript: Transcript): Failure | null {
  if (transcript.ending === 'declined') return { action: 'refuse', reason: 'the model declined to answer' }
  const { truncated, text, toolCalls } = transcript.content()
  const isAllReasoning = truncated && text === '' && toolCalls.length === 0
  return isAllReasoning ? { action: 'make-room', reason: 'it spent its whole reply on reasoning' } : null
}

function isHosted({ provider, address }: ModelAccess): boolean {
  return PROVIDERS[provider].kind === 'hosted' && address.startsWith('https:')
}

function priced(tokens: Omit<Usage, 'costUsd'>, price: Price | null): Usage {
  const costUsd = price && (tokens.inputTokens * price.input + tokens.outputTokens * price.output) / 1e6
  return { ...tokens, costUsd }
}
