import { setTimeout as sleep } from 'node:timers/promises'
import { countOf } from '@shared/words'
import { nameOf, serverOf } from '../providers'
import { attempt, type AttemptEnd, type Route } from './attempt'
import type { ChatOptions, ChatOutcome, ChatRequest } from './chat'
import type { Failure, Trouble } from './failures'
import { type Feature, featuresFor, isKnownToReason } from './features'
import type { Gate } from './gate'
import { backoffFor, LONGEST_WAIT_MS, MOST_WAITING_MS, type Patience, triesFor } from './patience'
import { fitRequest } from './shrink'
import { estimateInputTokens } from './tokens'

const REASONING_TOKENS = 2_000
const SMALLEST_CONTEXT = 1_000
const MOST_SHRINKS = 5
/** How long a model that keeps failing is passed over, where its server named no wait. */
const REST_MS = 60_000
const NOTABLE_WAIT_MS = 5_000
const TOO_LONG = 'the request was too long for it; lower the context size in Settings'

/** What a model has shown of itself. It holds for as long as the process runs. */
export interface Lessons {
  refused: Set<Feature>
  reasons: boolean
  mostOutputTokens: number
}

export function noLessons(): Lessons {
  return { refused: new Set(), reasons: false, mostOutputTokens: Infinity }
}

export interface Setback {
  reason: string
  /** It is passed over until then, while there is any other. */
  until: number
  /** It is not asked before `until` even as a last resort. */
  isFirm: boolean
  mayServeOthers: boolean
}

export type LinkEnd = { end: 'outcome'; outcome: ChatOutcome } | { end: 'unpaid'; reason: string } | { end: 'setback' }

/** What one call has tried. A guess becomes a lesson only when the call succeeds with it. */
interface Trial {
  guesses: Set<Feature>
  reasons: boolean
  contextTokens: number
  shrinks: number
  failures: Map<Trouble, number>
  waitedMs: number
}

/** One model of one run's chain. It adapts a request and tries again for as long as that can help. */
export class Link {
  /** Learned for this run only, since the user may load the model again with more. */
  contextTokens: number
  private lastSetback: Setback | null = null
  private hasBeenReached = false

  constructor(
    readonly route: Route,
    private readonly gate: Gate,
    private readonly lessons: Lessons,
  ) {
    this.contextTokens = route.contextTokens
    if (route.access.problem !== null) this.setBack(route.access.problem, Infinity, true)
  }

  get name(): string {
    return nameOf(this.route.access)
  }

  get setback(): Setback | null {
    return this.lastSetback
  }

  get standing(): 'ready' | 'resting' | 'out' {
    if (this.lastSetback === null || this.lastSetback.until <= this.route.timing.now()) return 'ready'
    return this.lastSetback.isFirm ? 'out' : 'resting'
  }

  async ask(request: ChatRequest, options: ChatOptions, patience: Patience): Promise<LinkEnd> {
    const trial: Trial = {
      guesses: new Set(),
      reasons: this.lessons.reasons || isKnownToReason(this.route.access.model),
      contextTokens: Infinity,
      shrinks: 0,
      failures: new Map(),
      waitedMs: 0,
    }
    if (patience === 'brief' && this.gate.closedForMs > LONGEST_WAIT_MS.brief) {
      return this.setBack(`${serverOf(this.route.access)} is limiting requests.`, this.gate.closedForMs, false)
    }
    if (this.standing === 'resting') this.tellOfWait(this.gate.closedForMs, this.lastSetback?.reason ?? '', options)
    for (let isRetry = false; ; isRetry = true) {
      const next = await this.gate.pass(isRetry, options.signal, () => this.tryOnce(request, trial, options, patience))
      if (typeof next !== 'number') return next
      if (next > 0) await sleep(next, undefined, { signal: options.signal })
    }
  }

  /** A number is how long to wait before the next try. It all happens inside the gate, so that the queue learns too. */
  private async tryOnce(
    request: ChatRequest,
    trial: Trial,
    options: ChatOptions,
    patience: Patience,
  ): Promise<LinkEnd | number> {
    if (this.standing === 'out') return { end: 'setback' }
    const { model } = this.route.access
    const refused = this.lessons.refused.union(trial.guesses)
    if (request.tools?.length && refused.has('tools')) return refusal('it cannot use tools')

    const output = Math.min(
      request.maxOutputTokens + (trial.reasons ? REASONING_TOKENS : 0),
      this.lessons.mostOutputTokens,
    )
    const contextTokens = Math.min(this.contextTokens, trial.contextTokens)
    const fitted = fitRequest({ ...request, maxOutputTokens: output }, contextTokens)
    if (fitted === null) return refusal(TOO_LONG)

    const result = await attempt(this.route, fitted, featuresFor(request, model, refused), options)
    if (result.end === 'unpaid') return result
    if (result.end === 'failure') return this.react(result.failure, fitted, trial, options, patience)

    this.learnFrom(result, trial)
    if (fitted.messages !== request.messages) {
      const room = countOf(contextTokens, 'token')
      options.onNotice?.('Shortened a prompt', `${this.name} takes ${room} at most, so some passages were left out.`)
    }
    return { end: 'outcome', outcome: result.reply }
  }

  private learnFrom({ headers }: Extract<AttemptEnd, { end: 'reply' }>, trial: Trial): void {
    this.hasBeenReached = true
    if (this.standing !== 'out') this.lastSetback = null
    this.lessons.reasons ||= trial.reasons
    for (const feature of trial.guesses) this.lessons.refused.add(feature)
    // No request can be larger than a minute's tokens.
    const perMinute = Number(headers.get('x-ratelimit-limit-tokens'))
    this.contextTokens = Math.min(
      this.contextTokens,
      trial.contextTokens,
      perMinute >= SMALLEST_CONTEXT ? perMinute : Infinity,
    )
  }

  private react(
    failure: Failure,
    sent: ChatRequest,
    trial: Trial,
    options: ChatOptions,
    patience: Patience,
  ): LinkEnd | number {
    switch (failure.action) {
      case 'leave':
        return this.setBack(failure.reason, Infinity, true)
      case 'refuse':
        return refusal(failure.reason)
      case 'make-room':
        if (trial.reasons) return refusal(failure.reason)
        trial.reasons = true
        return 0
      case 'drop':
        if (failure.isGuess) trial.guesses.add(failure.feature)
        else this.lessons.refused.add(failure.feature)
        return 0
      case 'shorten':
        if (failure.outputTokens >= sent.maxOutputTokens) return refusal(failure.reason)
        this.lessons.mostOutputTokens = failure.outputTokens
        return 0
      case 'shrink':
        return this.shrink(failure.contextTokens, sent, trial)
      case 'retry':
        return this.wait(failure, trial, options, patience)
    }
  }

  private shrink(stated: number | null, sent: ChatRequest, trial: Trial): LinkEnd | number {
    const size = estimateInputTokens(sent) + sent.maxOutputTokens
    const isBelievable = stated !== null && stated >= SMALLEST_CONTEXT
    if (isBelievable) this.contextTokens = Math.min(this.contextTokens, stated)
    // Otherwise it named no limit, or its tokenizer counts more than our estimate.
    if (!isBelievable || stated >= size) trial.contextTokens = Math.floor(size * (isBelievable ? 0.8 : 0.6))
    return ++trial.shrinks > MOST_SHRINKS || trial.contextTokens < SMALLEST_CONTEXT ? refusal(TOO_LONG) : 0
  }

  private wait(
    { trouble: found, reason, waitMs: hintMs }: Extract<Failure, { action: 'retry' }>,
    trial: Trial,
    options: ChatOptions,
    patience: Patience,
  ): LinkEnd | number {
    // A network that worked a moment ago is probably coming back, as after sleep. One that never did is reported at once.
    const trouble = found === 'offline' && !this.hasBeenReached ? 'absent' : found
    const isThere = trouble !== 'absent' && trouble !== 'offline'
    this.hasBeenReached ||= isThere
    const failures = (trial.failures.get(trouble) ?? 0) + 1
    trial.failures.set(trouble, failures)

    const waitMs = hintMs ?? backoffFor(trouble, failures, this.route.timing)
    if (waitMs > LONGEST_WAIT_MS.patient) {
      return this.setBack(
        `${reason} It asks for a wait of ${countOf(Math.ceil(waitMs / 60_000), 'minute')}.`,
        waitMs,
        true,
      )
    }
    trial.waitedMs += waitMs
    if (trouble === 'limited') this.gate.closeFor(waitMs)
    const isTooLong = waitMs > LONGEST_WAIT_MS[patience] || trial.waitedMs > MOST_WAITING_MS
    if (failures >= triesFor(trouble, patience) || isTooLong) {
      if (trouble === 'garbled') return refusal('its reply was not in the form asked for')
      const restMs = waitMs > LONGEST_WAIT_MS.brief ? waitMs : REST_MS
      return this.setBack(reason, isThere ? restMs : Infinity, false, trouble === 'glitch' || trouble === 'crashed')
    }
    this.tellOfWait(waitMs, reason, options)
    // The gate does the waiting for a rate limit. The jitter keeps parallel calls from returning together.
    return trouble === 'limited' ? 0 : waitMs * (hintMs === null ? 1 : 1 + Math.random() / 4)
  }

  private tellOfWait(waitMs: number, reason: string, { onNotice }: ChatOptions): void {
    if (waitMs >= NOTABLE_WAIT_MS) onNotice?.(`Waiting ${Math.ceil(waitMs / 1000)} s for ${this.name}`, reason)
  }

  private setBack(reason: string, forMs: number, isFirm: boolean, mayServeOthers: boolean = false): LinkEnd {
    this.lastSetback = { reason, until: this.route.timing.now() + forMs, isFirm, mayServeOthers }
    return { end: 'setback' }
  }
}

function refusal(reason: string): LinkEnd {
  return { end: 'outcome', outcome: { ok: false, reason } }
}
