import { modelNameOf } from '@shared/contract/model-words'
import type { Price } from '@shared/contract/providers'
import { UserError } from '@shared/errors'
import type { Silence, Usage } from '@shared/runs/events'
import { isHosted, nameOf, serverOf, type ModelAccess } from '../../platform/providers'
import { picturesIn, type ChatOptions, type ChatReply, type ChatRequest, type Picture } from '../chat'
import { usageOf } from '../prices'
import { causeOf } from '../provider-error'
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

type AttemptEnd =
  | { end: 'reply'; reply: ChatReply; transcript: Transcript }
  | { end: 'failure'; failure: Failure }
  | { end: 'unpaid'; reason: string }

/** Sends one request, with its cost reserved before and settled after. Rejects only when aborted. */
export async function attempt(route: Route, plan: Plan, options: ChatOptions): Promise<AttemptEnd> {
  const { access, contextTokens } = route
  const { features, reasons } = plan
  const { signal, meter, draw, onText, onSilence } = options
  const send = await route.transport()
  const images = new Map<Picture | undefined, string>()
  for (const picture of picturesIn(plan.request.messages))
    if (draw) images.set(picture, Buffer.from(await draw(picture)).toString('base64'))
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
    await send({
      access,
      request,
      images,
      features,
      reasons,
      contextTokens,
      fetch: watch.fetch,
      signal: both,
      transcript,
    })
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
    return { action: 'retry', failureCause: 'garbled', reason, waitMs: null }
  }
  const isCrowdedOut = transcript.ending === 'truncated' && needsMoreRoom()
  return isCrowdedOut ? { action: 'make-room', reason: 'it spent its reply on reasoning' } : null
}

function failureOf(error: unknown, access: ModelAccess, { features }: Plan): Failure {
  if (error instanceof SilenceError) return { action: 'give-up', reason: `${serverOf(access)} ${error.message}.` }
  const cause = causeOf(error)
  if (cause instanceof UserError) return { action: 'give-up', reason: cause.message }
  return classifyFailure(cause.without(access.key), access, features, Date.now())
}

/** A model on the user's CPU may read a long prompt for many minutes before its first token. */
const LIMIT_MS = { hosted: 5 * 60_000, local: 15 * 60_000 }
/** Keep-alive bytes show only that the server is up, so they extend the wait no further than this. */
const LIMIT_WITH_KEEP_ALIVES_MS = 15 * 60_000
const NOTABLE_MS = 10_000
const WATCH_EVERY_MS = 250
/** Timers stand still while the machine sleeps, so two ticks this far apart mean that it did. */
const SLEEP_MS = 60_000

class SilenceError extends Error {}

interface SilenceWatch {
  /** Counts every byte that arrives through it as a sign of life. */
  fetch: typeof fetch
  /** Aborts with a `SilenceError`, or with another error where the machine slept and the call is worth making again. */
  signal: AbortSignal
  /** Also ends the request. */
  stop(): void
}

/** Times how long a call brings nothing. `written` is the length of its reply so far. */
function watchSilence(
  { access, fetch, timing }: { access: ModelAccess; fetch: typeof globalThis.fetch; timing: Timing },
  written: () => number,
  onSilence?: (silence: Silence | null) => void,
): SilenceWatch {
  const controller = new AbortController()
  const limitMs = isHosted(access) ? LIMIT_MS.hosted : LIMIT_MS.local
  let [heardAt, grewAt, tickedAt] = [timing.now(), timing.now(), timing.now()]
  let length = 0
  let shownSeconds: number | null = null

  function show(silentMs: number): void {
    const seconds = silentMs < NOTABLE_MS ? null : Math.floor(silentMs / 1000)
    if (seconds === shownSeconds) return
    shownSeconds = seconds
    const limitSeconds = (heardAt - grewAt < NOTABLE_MS ? limitMs : LIMIT_WITH_KEEP_ALIVES_MS) / 1000
    onSilence?.(seconds === null ? null : { model: nameOf(access), seconds, limitSeconds })
  }

  const timer = setInterval(() => {
    const now = timing.now()
    const hasSlept = now - tickedAt > SLEEP_MS
    tickedAt = now
    if (written() !== length) [length, grewAt, heardAt] = [written(), hasSlept ? grewAt : now, hasSlept ? heardAt : now]
    if (now - heardAt < limitMs && now - grewAt < LIMIT_WITH_KEEP_ALIVES_MS) return show(now - grewAt)
    const silence = new SilenceError(`sent no reply for ${Math.floor((now - grewAt) / 60_000)} minutes`)
    controller.abort(hasSlept ? new Error('it stayed silent while this computer slept') : silence)
  }, WATCH_EVERY_MS)

  return {
    signal: controller.signal,
    async fetch(url, init) {
      const response = await fetch(url, init)
      heardAt = timing.now()
      const listener = new TransformStream<Uint8Array, Uint8Array>({
        transform(bytes, stream): void {
          heardAt = timing.now()
          stream.enqueue(bytes)
        },
      })
      return new Response(response.body?.pipeThrough(listener), { status: response.status, headers: response.headers })
    },
    stop(): void {
      clearInterval(timer)
      show(0)
      controller.abort()
    },
  }
}
