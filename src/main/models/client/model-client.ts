import { setTimeout as sleep } from 'node:timers/promises'
import { countOf } from '@shared/format/words'
import { nameOf, serverOf, type Feature } from '../../platform/providers'
import { picturesIn, type ChatMessage, type ChatOptions, type ChatReply, type ChatRequest } from '../chat'
import { estimateInputTokens, estimateTokens } from '../tokens'
import type { Transcript } from '../transports/transcript'
import { attempt, type Plan, type Route } from './attempt'
import type { Failure, FailureCause } from './failures'
import { featuresFor, REASONING_TOKENS, type ModelQuirks, type Refusal } from './quirks'
import type { RequestQueue } from './request-queue'
import { backoffFor, LONGEST_WAIT_MS, MOST_WAITING_MS, triesFor, type RetryPolicy } from './retry-policy'
import { fitRequest } from './shrink'

const MOST_REASONING_TOKENS = 32_000
const SMALLEST_CONTEXT = 1_000
const MOST_SHRINKS = 5
/** How long a model that keeps failing is passed over, where its server named no wait. */
const COOLDOWN_MS = 60_000
const NOTABLE_WAIT_MS = 5_000
const TOO_LONG = 'the request was too long for it; lower the context size in Settings'

const WITHOUT: Partial<Record<Feature, string>> = {
  'chat-api': 'through the Responses API',
  'json-schema': 'without a JSON schema',
  pictures: 'without pictures',
  'json-tool': 'for JSON in the prompt alone',
}

export interface Cooldown {
  reason: string
  /** The model is skipped until this time, unless no other is left. */
  until: number
  /** The model is not asked before `until`, even as a last resort. */
  isFirm: boolean
  mayServeOthers: boolean
}

/** `declined`: the model turned down this request alone. `cooldown`: it is skipped for a while. */
export type CallOutcome = { end: 'reply'; reply: ChatReply } | { end: 'declined'; reason: string } | { end: 'cooldown' }

/** The adaptations that one call has tried. They are saved to `ModelQuirks` only if the call then succeeds. */
interface Adaptations {
  refusals: Refusal[]
  reasoningTokens: number
  mostOutputTokens: number
  contextTokens: number
  shrinks: number
  failures: Map<FailureCause, number>
  waitedMs: number
  /** Why the last attempt failed. */
  reason: string | null
}

/** One model of one run's chain. It adapts a request and tries again for as long as that can help. */
export class ModelClient {
  /** Learned for this run only, since the user may load the model again with more. */
  private windowTokens: number
  private lastCooldown: Cooldown | null = null
  private hasBeenReached = false

  constructor(
    readonly route: Route,
    private readonly queue: RequestQueue,
    private readonly quirks: ModelQuirks,
  ) {
    this.windowTokens = route.windowTokens
    if (route.access.problem !== null) this.coolDown(route.access.problem, Infinity, true)
  }

  get name(): string {
    return nameOf(this.route.access)
  }

  get contextTokens(): number {
    return Math.min(this.route.contextTokens, this.windowTokens)
  }

  get cooldown(): Cooldown | null {
    return this.lastCooldown
  }

  get availability(): 'ready' | 'cooling-down' | 'out' {
    if (this.lastCooldown === null || this.lastCooldown.until <= this.route.timing.now()) return 'ready'
    return this.lastCooldown.isFirm ? 'out' : 'cooling-down'
  }

  async ask(request: ChatRequest, options: ChatOptions, retryPolicy: RetryPolicy): Promise<CallOutcome> {
    const tried: Adaptations = {
      refusals: [],
      reasoningTokens: this.quirks.reasoningTokens,
      mostOutputTokens: this.quirks.mostOutputTokens,
      contextTokens: Infinity,
      shrinks: 0,
      failures: new Map(),
      waitedMs: 0,
      reason: null,
    }
    if (retryPolicy === 'brief' && this.queue.closedForMs > LONGEST_WAIT_MS.brief) {
      return this.coolDown(`${serverOf(this.route.access)} is limiting requests.`, this.queue.closedForMs, false)
    }
    const waitMs = this.queue.closedForMs
    if (this.availability === 'cooling-down' && waitMs >= NOTABLE_WAIT_MS)
      options.onNotice?.(`Waiting ${Math.ceil(waitMs / 1000)} s for ${this.name}`, this.lastCooldown?.reason ?? '')
    for (let isRetry = false; ; isRetry = true) {
      const next = await this.queue.pass(isRetry, options.signal, () =>
        this.tryOnce(request, tried, options, retryPolicy),
      )
      if (typeof next !== 'number') return next
      if (next > 0) await sleep(next, undefined, { signal: options.signal })
    }
  }

  /** Returns the outcome, or the milliseconds until a retry. Runs inside the queue, which it closes on a rate limit. */
  private async tryOnce(
    request: ChatRequest,
    tried: Adaptations,
    options: ChatOptions,
    retryPolicy: RetryPolicy,
  ): Promise<CallOutcome | number> {
    if (this.availability === 'out') return { end: 'cooldown' }
    const refused = this.quirks.refusedFor(request)
    for (const { feature, reason } of tried.refusals) refused.set(feature, reason)
    const features = featuresFor(request, this.route.access, refused.keys())
    if (features === null) return this.lackTools(request, refused, tried)

    const windowTokens = Math.min(this.windowTokens, tried.contextTokens)
    const contextTokens = Math.min(this.contextTokens, windowTokens)
    if (!options.draw) features.delete('pictures')
    const isBlind = !features.has('pictures') && picturesIn(request.messages).length > 0
    const messages = isBlind ? request.messages.map(withoutPicture) : request.messages
    const fitted = fitRequest({ ...request, messages }, contextTokens)
    if (fitted === null) return refusal(tried.reason ?? TOO_LONG)
    const mostOutputTokens = Math.min(tried.mostOutputTokens, windowTokens - estimateInputTokens(fitted))
    const maxOutputTokens = Math.min(fitted.maxOutputTokens + tried.reasoningTokens, mostOutputTokens)
    let canGrow = maxOutputTokens < mostOutputTokens && tried.reasoningTokens < MOST_REASONING_TOKENS
    const plan: Plan = {
      request: { ...fitted, maxOutputTokens },
      features,
      reasons: tried.reasoningTokens > 0,
      startsWithReasoning: this.quirks.startsWithReasoning(request),
      needsMoreRoom(reply, sent) {
        const { text, toolCalls } = reply.content()
        const answered = estimateTokens(text + toolCalls.map((call) => call.arguments).join(''))
        const wasCrowded = reply.hasReasoned && answered < fitted.maxOutputTokens * 0.75
        // It was the cap that lowered the allowance.
        canGrow &&= sent.maxOutputTokens === maxOutputTokens
        return answered === 0 || (wasCrowded && canGrow)
      },
    }

    const result = await attempt(this.route, plan, options)
    if (result.end === 'unpaid') return refusal(result.reason)
    if (result.end === 'failure') {
      const { failure } = result
      tried.reason = failure.reason
      if (failure.action === 'retry') return this.wait(failure, tried, options, retryPolicy)
      const end = this.adapt(failure, plan.request, tried, canGrow)
      const isTriedAgain = end === null && !(failure.action === 'drop' && failure.refusal.feature === 'tools')
      const how = (failure.action === 'drop' && WITHOUT[failure.refusal.feature]) || 'in another way'
      if (isTriedAgain) options.onRetry?.(`Asking ${this.name} ${how}`, failure.reason)
      return end ?? 0
    }
    this.learnFrom(result.transcript, request, tried)
    if (fitted.messages !== messages) {
      const room = countOf(contextTokens, 'token')
      options.onNotice?.('Shortened a prompt', `${this.name} takes ${room} at most, so some passages were left out.`)
    }
    return { end: 'reply', reply: { ...result.reply, ...(isBlind && { isBlind }) } }
  }

  /** There is no other way to send tools, so this refusal is remembered without a success to confirm it. */
  private lackTools(request: ChatRequest, refused: Map<Feature, string>, { refusals }: Adaptations): CallOutcome {
    const reason = refused.get('tools') ?? refused.get('chat-api') ?? ''
    const isGeneral = refusals.at(-1)?.isGeneral ?? false
    if (refusals.length > 0 && request.tools) this.quirks.noteRefusal({ feature: 'tools', reason, isGeneral }, request)
    return refusal(reason)
  }

  private learnFrom(reply: Transcript, request: ChatRequest, tried: Adaptations): void {
    const { quirks } = this
    this.hasBeenReached = true
    if (this.availability !== 'out') this.lastCooldown = null
    for (const refused of tried.refusals) quirks.noteRefusal(refused, request)
    if (reply.ending === 'complete') quirks.noteReply(request, reply.hasClosingTagAlone)
    const shown = reply.hasReasoned ? REASONING_TOKENS : 0
    quirks.reasoningTokens = Math.max(quirks.reasoningTokens, tried.reasoningTokens, shown)
    quirks.mostOutputTokens = Math.min(quirks.mostOutputTokens, tried.mostOutputTokens)
    // No request can be larger than a minute's tokens.
    const perMinute = Number(reply.headers.get('x-ratelimit-limit-tokens'))
    this.windowTokens = Math.min(
      this.windowTokens,
      tried.contextTokens,
      perMinute >= SMALLEST_CONTEXT ? perMinute : Infinity,
    )
  }

  /** Returns null after changing `tried` so that another attempt may succeed. */
  private adapt(
    failure: Exclude<Failure, { action: 'retry' }>,
    sent: ChatRequest,
    tried: Adaptations,
    canGrow: boolean,
  ): CallOutcome | null {
    switch (failure.action) {
      case 'give-up':
        return this.coolDown(failure.reason, Infinity, true)
      case 'refuse':
        return refusal(failure.reason)
      case 'make-room':
        tried.reasoningTokens = Math.min(tried.reasoningTokens * 4 || REASONING_TOKENS, MOST_REASONING_TOKENS)
        return canGrow ? null : refusal(failure.reason)
      case 'drop':
        tried.refusals.push(failure.refusal)
        // Only reasoning models are kept from Chat Completions.
        if (failure.refusal.feature === 'chat-api') tried.reasoningTokens ||= REASONING_TOKENS
        return null
      case 'shorten':
        tried.mostOutputTokens = failure.outputTokens
        return failure.outputTokens < sent.maxOutputTokens ? null : refusal(failure.reason)
      case 'shrink':
        return this.shrink(failure.contextTokens, sent, tried) ? null : refusal(failure.reason)
    }
  }

  /** False when it cannot be made smaller. */
  private shrink(stated: number | null, sent: ChatRequest, tried: Adaptations): boolean {
    const size = estimateInputTokens(sent) + sent.maxOutputTokens
    const isBelievable = stated !== null && stated >= SMALLEST_CONTEXT
    if (isBelievable) this.windowTokens = Math.min(this.windowTokens, stated)
    // Otherwise it named no limit, or its tokenizer counts more than our estimate.
    if (!isBelievable || stated >= size) tried.contextTokens = Math.floor(size * (isBelievable ? 0.8 : 0.6))
    return ++tried.shrinks <= MOST_SHRINKS && tried.contextTokens >= SMALLEST_CONTEXT
  }

  private wait(
    { failureCause: found, reason, waitMs: hintMs }: Extract<Failure, { action: 'retry' }>,
    tried: Adaptations,
    options: ChatOptions,
    retryPolicy: RetryPolicy,
  ): CallOutcome | number {
    // A network that worked a moment ago is probably coming back, as after sleep. One that never did is reported at once.
    const failureCause = found === 'offline' && !this.hasBeenReached ? 'absent' : found
    const isThere = failureCause !== 'absent' && failureCause !== 'offline'
    this.hasBeenReached ||= isThere
    const failures = (tried.failures.get(failureCause) ?? 0) + 1
    tried.failures.set(failureCause, failures)

    const waitMs = hintMs ?? backoffFor(failureCause, failures, this.route.timing)
    if (waitMs > LONGEST_WAIT_MS.patient) {
      return this.coolDown(
        `${reason} It asks for a wait of ${countOf(Math.ceil(waitMs / 60_000), 'minute')}.`,
        waitMs,
        true,
      )
    }
    tried.waitedMs += waitMs
    if (failureCause === 'limited') this.queue.closeFor(waitMs)
    const isTooLong = waitMs > LONGEST_WAIT_MS[retryPolicy] || tried.waitedMs > MOST_WAITING_MS
    if (failures >= triesFor(failureCause, retryPolicy) || isTooLong) {
      if (failureCause === 'garbled') return refusal(reason)
      const cooldownMs = waitMs > LONGEST_WAIT_MS.brief ? waitMs : COOLDOWN_MS
      return this.coolDown(
        reason,
        isThere ? cooldownMs : Infinity,
        false,
        failureCause === 'glitch' || failureCause === 'crashed',
      )
    }
    options.onRetry?.(`Trying ${this.name} again${waitMs < 1_000 ? '' : ` in ${Math.ceil(waitMs / 1000)} s`}`, reason)
    // The queue does the waiting for a rate limit. The jitter keeps parallel calls from retrying together.
    return failureCause === 'limited' ? 0 : waitMs * (hintMs === null ? 1 : 1 + Math.random() / 4)
  }

  private coolDown(reason: string, forMs: number, isFirm: boolean, mayServeOthers: boolean = false): CallOutcome {
    this.lastCooldown = { reason, until: this.route.timing.now() + forMs, isFirm, mayServeOthers }
    return { end: 'cooldown' }
  }
}

function withoutPicture(message: ChatMessage): ChatMessage {
  if (message.role !== 'tool' || !message.picture) return message
  const text =
    'You cannot see pictures, so this one was not sent. Do not guess what it shows: say that it was not read.'
  return { role: 'tool', toolCallId: message.toolCallId, text }
}

function refusal(reason: string): CallOutcome {
  return { end: 'declined', reason }
}
