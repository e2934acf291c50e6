import { setTimeout as sleep } from 'node:timers/promises'
import { countOf } from '@shared/format/words'
import { nameOf, serverOf, type Feature } from '../../platform/providers'
import type { ChatOptions, ChatReply, ChatRequest } from '../chat'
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
const REST_MS = 60_000
const NOTABLE_WAIT_MS = 5_000
const TOO_LONG = 'the request was too long for it; lower the context size in Settings'

const WITHOUT: Partial<Record<Feature, string>> = {
  'chat-api': 'through the Responses API',
  'json-schema': 'without a JSON schema',
  'json-tool': 'for JSON in the prompt alone',
}

export interface Cooldown {
  reason: string
  /** It is passed over until then, while there is any other. */
  until: number
  /** It is not asked before `until` even as a last resort. */
  isFirm: boolean
  mayServeOthers: boolean
}

/** `declined` is about this request alone, and a `cooldown` about the model. */
export type CallOutcome = { end: 'reply'; reply: ChatReply } | { end: 'declined'; reason: string } | { end: 'setback' }

/** What one call has tried. None of it becomes a lesson unless the call succeeds with it. */
interface Trial {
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

  get standing(): 'ready' | 'resting' | 'out' {
    if (this.lastCooldown === null || this.lastCooldown.until <= this.route.timing.now()) return 'ready'
    return this.lastCooldown.isFirm ? 'out' : 'resting'
  }

  async ask(request: ChatRequest, options: ChatOptions, retryPolicy: RetryPolicy): Promise<CallOutcome> {
    const trial: Trial = {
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
    if (this.standing === 'resting' && waitMs >= NOTABLE_WAIT_MS)
      options.onNotice?.(`Waiting ${Math.ceil(waitMs / 1000)} s for ${this.name}`, this.lastCooldown?.reason ?? '')
    for (let isRetry = false; ; isRetry = true) {
      const next = await this.queue.pass(isRetry, options.signal, () =>
        this.tryOnce(request, trial, options, retryPolicy),
      )
      if (typeof next !== 'number') return next
      if (next > 0) await sleep(next, undefined, { signal: options.signal })
    }
  }

  /** A number is how long to wait before the next try. It all happens inside the gate, so that the queue learns too. */
  private async tryOnce(
    request: ChatRequest,
    trial: Trial,
    options: ChatOptions,
    retryPolicy: RetryPolicy,
  ): Promise<CallOutcome | number> {
    if (this.standing === 'out') return { end: 'setback' }
    const refused = this.quirks.refusedFor(request)
    for (const { feature, reason } of trial.refusals) refused.set(feature, reason)
    const features = featuresFor(request, this.route.access, refused.keys())
    if (features === null) return this.lackTools(request, refused, trial)

    const windowTokens = Math.min(this.windowTokens, trial.contextTokens)
    const contextTokens = Math.min(this.contextTokens, windowTokens)
    const fitted = fitRequest(request, contextTokens)
    if (fitted === null) return refusal(trial.reason ?? TOO_LONG)
    const mostOutputTokens = Math.min(trial.mostOutputTokens, windowTokens - estimateInputTokens(fitted))
    const maxOutputTokens = Math.min(fitted.maxOutputTokens + trial.reasoningTokens, mostOutputTokens)
    let canGrow = maxOutputTokens < mostOutputTokens && trial.reasoningTokens < MOST_REASONING_TOKENS
    const plan: Plan = {
      request: { ...fitted, maxOutputTokens },
      features,
      reasons: trial.reasoningTokens > 0,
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
      trial.reason = failure.reason
      if (failure.action === 'retry') return this.wait(failure, trial, options, retryPolicy)
      const end = this.adapt(failure, plan.request, trial, canGrow)
      const isTriedAgain = end === null && !(failure.action === 'drop' && failure.refusal.feature === 'tools')
      const how = (failure.action === 'drop' && WITHOUT[failure.refusal.feature]) || 'in another way'
      if (isTriedAgain) options.onRetry?.(`Asking ${this.name} ${how}`, failure.reason)
      return end ?? 0
    }
    this.learnFrom(result.transcript, request, trial)
    if (fitted.messages !== request.messages) {
      const room = countOf(contextTokens, 'token')
      options.onNotice?.('Shortened a prompt', `${this.name} takes ${room} at most, so some passages were left out.`)
    }
    return { end: 'reply', reply: result.reply }
  }

  /** No form of the request is left, so no success can confirm this lesson. */
  private lackTools(request: ChatRequest, refused: Map<Feature, string>, { refusals }: Trial): CallOutcome {
    const reason = refused.get('tools') ?? refused.get('chat-api') ?? ''
    const isGeneral = refusals.at(-1)?.isGeneral ?? false
    if (refusals.length > 0 && request.tools) this.quirks.noteRefusal({ feature: 'tools', reason, isGeneral }, request)
    return refusal(reason)
  }

  private learnFrom(reply: Transcript, request: ChatRequest, trial: Trial): void {
    const { quirks } = this
    this.hasBeenReached = true
    if (this.standing !== 'out') this.lastCooldown = null
    for (const refused of trial.refusals) quirks.noteRefusal(refused, request)
    if (reply.ending === 'complete') quirks.noteReply(request, reply.hasClosingTagAlone)
    const shown = reply.hasReasoned ? REASONING_TOKENS : 0
    quirks.reasoningTokens = Math.max(quirks.reasoningTokens, trial.reasoningTokens, shown)
    quirks.mostOutputTokens = Math.min(quirks.mostOutputTokens, trial.mostOutputTokens)
    // No request can be larger than a minute's tokens.
    const perMinute = Number(reply.headers.get('x-ratelimit-limit-tokens'))
    this.windowTokens = Math.min(
      this.windowTokens,
      trial.contextTokens,
      perMinute >= SMALLEST_CONTEXT ? perMinute : Infinity,
    )
  }

  /** Null when the trial has been changed so that another attempt may succeed. */
  private adapt(
    failure: Exclude<Failure, { action: 'retry' }>,
    sent: ChatRequest,
    trial: Trial,
    canGrow: boolean,
  ): CallOutcome | null {
    switch (failure.action) {
      case 'leave':
        return this.coolDown(failure.reason, Infinity, true)
      case 'refuse':
        return refusal(failure.reason)
      case 'make-room':
        trial.reasoningTokens = Math.min(trial.reasoningTokens * 4 || REASONING_TOKENS, MOST_REASONING_TOKENS)
        return canGrow ? null : refusal(failure.reason)
      case 'drop':
        trial.refusals.push(failure.refusal)
        // Only reasoning models are kept from Chat Completions.
        if (failure.refusal.feature === 'chat-api') trial.reasoningTokens ||= REASONING_TOKENS
        return null
      case 'shorten':
        trial.mostOutputTokens = failure.outputTokens
        return failure.outputTokens < sent.maxOutputTokens ? null : refusal(failure.reason)
      case 'shrink':
        return this.shrink(failure.contextTokens, sent, trial) ? null : refusal(failure.reason)
    }
  }

  /** False when it cannot be made smaller. */
  private shrink(stated: number | null, sent: ChatRequest, trial: Trial): boolean {
    const size = estimateInputTokens(sent) + sent.maxOutputTokens
    const isBelievable = stated !== null && stated >= SMALLEST_CONTEXT
    if (isBelievable) this.windowTokens = Math.min(this.windowTokens, stated)
    // Otherwise it named no limit, or its tokenizer counts more than our estimate.
    if (!isBelievable || stated >= size) trial.contextTokens = Math.floor(size * (isBelievable ? 0.8 : 0.6))
    return ++trial.shrinks <= MOST_SHRINKS && trial.contextTokens >= SMALLEST_CONTEXT
  }

  private wait(
    { trouble: found, reason, waitMs: hintMs }: Extract<Failure, { action: 'retry' }>,
    trial: Trial,
    options: ChatOptions,
    retryPolicy: RetryPolicy,
  ): CallOutcome | number {
    // A network that worked a moment ago is probably coming back, as after sleep. One that never did is reported at once.
    const trouble = found === 'offline' && !this.hasBeenReached ? 'absent' : found
    const isThere = trouble !== 'absent' && trouble !== 'offline'
    this.hasBeenReached ||= isThere
    const failures = (trial.failures.get(trouble) ?? 0) + 1
    trial.failures.set(trouble, failures)

    const waitMs = hintMs ?? backoffFor(trouble, failures, this.route.timing)
    if (waitMs > LONGEST_WAIT_MS.patient) {
      return this.coolDown(
        `${reason} It asks for a wait of ${countOf(Math.ceil(waitMs / 60_000), 'minute')}.`,
        waitMs,
        true,
      )
    }
    trial.waitedMs += waitMs
    if (trouble === 'limited') this.queue.closeFor(waitMs)
    const isTooLong = waitMs > LONGEST_WAIT_MS[retryPolicy] || trial.waitedMs > MOST_WAITING_MS
    if (failures >= triesFor(trouble, retryPolicy) || isTooLong) {
      if (trouble === 'garbled') return refusal(reason)
      const restMs = waitMs > LONGEST_WAIT_MS.brief ? waitMs : REST_MS
      return this.coolDown(reason, isThere ? restMs : Infinity, false, trouble === 'glitch' || trouble === 'crashed')
    }
    options.onRetry?.(`Trying ${this.name} again${waitMs < 1_000 ? '' : ` in ${Math.ceil(waitMs / 1000)} s`}`, reason)
    // The gate does the waiting for a rate limit. The jitter keeps parallel calls from returning together.
    return trouble === 'limited' ? 0 : waitMs * (hintMs === null ? 1 : 1 + Math.random() / 4)
  }

  private coolDown(reason: string, forMs: number, isFirm: boolean, mayServeOthers: boolean = false): CallOutcome {
    this.lastCooldown = { reason, until: this.route.timing.now() + forMs, isFirm, mayServeOthers }
    return { end: 'setback' }
  }
}

function refusal(reason: string): CallOutcome {
  return { end: 'declined', reason }
}
