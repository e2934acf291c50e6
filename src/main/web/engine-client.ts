import pLimit, { type LimitFunction } from 'p-limit'
import { isOnSites } from '@shared/runs/sites'
import type { Host } from '../platform/host'
import { retryAfterMs, untilAborted } from '../platform/time'
import type { ConfiguredEngine } from './config'
import { RESULTS_ASKED, type EngineRefusal, type Reply, type Search } from './engines/engine'
import { pause, RateLimiter, SHORT_WAIT_MS, UNHINTED_WAIT_MS, UNREACHABLE_MS } from './limits'
import { resultsFrom } from './results'
import { describeNetworkError, type Transport } from './transport'
import type { SearchFailure, SearchOutcome, SearchResult } from './types'
import { queryWithin } from './urls'

const MOST_REPLY_BYTES = 4 * 1024 * 1024

/** Until `until`, the engine is not asked, and `failure` is reported instead. */
interface Cooldown {
  failure: SearchFailure
  until: number
}

/** The engines that one run should not ask for now, by name. */
export type Cooldowns = Map<string, Cooldown>

export interface EngineRequest {
  query: string
  /** If there are any, only results there count. */
  sites: readonly string[]
  cooldowns: Cooldowns
  /** How long the query may wait for its turn. */
  maxWaitMs: number
  signal: AbortSignal
}

/** Sends every run's queries to one engine under one key, within its rate limit. */
export class EngineClient {
  private readonly queue: LimitFunction
  private readonly rateLimiter = new RateLimiter()
  /** Set when the engine itself asks for a pause. */
  private pauseAsked: Cooldown | null = null

  constructor(
    private readonly configured: ConfiguredEngine,
    private readonly transport: Transport,
    private readonly host: Pick<Host, 'now'>,
  ) {
    this.queue = pLimit(configured.engine.connections)
  }

  ask(asking: EngineRequest): Promise<SearchOutcome> {
    const deadline = performance.now() + asking.maxWaitMs
    return untilAborted(
      this.queue(() => this.takeTurn(asking, deadline)),
      asking.signal,
    )
  }

  private async takeTurn({ query, sites, cooldowns, signal }: EngineRequest, deadline: number): Promise<SearchOutcome> {
    const { engine, setting } = this.configured
    // A reference engine finds only its own pages.
    if (engine.role === 'reference' && !isOnSites(engine.address, sites)) return { results: [], failures: [] }
    const words = engine.role === 'web' ? queryWithin(query, sites, !engine.takesSites) : query
    for (let attempt = 1; ; attempt++) {
      const cooldown = cooldowns.get(engine.name)
      if (cooldown && cooldown.until > performance.now()) return failed(cooldown.failure)
      const cooldownMs = (this.pauseAsked?.until ?? 0) - performance.now()
      if (this.pauseAsked && cooldownMs > Math.max(0, Math.min(SHORT_WAIT_MS, deadline - performance.now()))) {
        return failed(this.pauseAsked.failure)
      }
      await pause(cooldownMs, signal)
      const waitMs = this.rateLimiter.book(engine.rate, deadline - performance.now())
      if (waitMs === null) return failed(this.failureOf({ cause: 'limit' }))
      await pause(waitMs, signal)

      const answer = await this.send({ query: words, sites, address: engine.address, setting }, signal)
      if (Array.isArray(answer)) return { results: answer, failures: [] }
      const failure = this.failureOf(answer)
      if (answer.waitMs !== undefined) this.pauseAsked = { failure, until: performance.now() + answer.waitMs }
      if (answer.cause === 'limit' && attempt === 1) continue
      if (answer.cause === 'key' || answer.cause === 'blocked') cooldowns.set(engine.name, { failure, until: Infinity })
      if (answer.cause === 'network') cooldowns.set(engine.name, { failure, until: performance.now() + UNREACHABLE_MS })
      return failed(failure)
    }
  }

  private async send(search: Search, signal: AbortSignal): Promise<SearchResult[] | EngineRefusal> {
    const { engine } = this.configured
    let reply: Reply & { hintMs: number | null }
    try {
      // An engine's address is fixed or the user's own, and its redirects are not followed.
      reply = await this.transport.exchange(engine.request(search), 'anywhere', signal, async (incoming) => ({
        status: incoming.status,
        hintMs: retryAfterMs(incoming.header('retry-after'), this.host.now()),
        text: new TextDecoder().decode((await incoming.read(MOST_REPLY_BYTES)).bytes),
      }))
    } catch (error) {
      signal.throwIfAborted()
      const explanation = `could not be reached (${describeNetworkError(error)}); check the network and any proxy.`
      return { cause: 'network', explanation }
    }
    const refusal = engine.refusalIn?.(reply, search) ?? this.refusalByStatus(reply)
    if (refusal?.cause === 'limit') return { ...refusal, waitMs: reply.hintMs ?? refusal.waitMs ?? UNHINTED_WAIT_MS }
    if (refusal) return refusal
    try {
      return resultsFrom(engine.name, await engine.hitsIn(reply.text, search), search.sites).slice(0, RESULTS_ASKED)
    } catch {
      if (/<!doctype html|<html|<body|<form/i.test(reply.text)) return { cause: 'blocked' }
      return { cause: 'error', explanation: 'sent an answer that Footnote cannot read; try another engine.' }
    }
  }

  private refusalByStatus({ status }: Reply): EngineRefusal | null {
    if (status === 200) return null
    if (status === 429 || status === 402) return { cause: 'limit' }
    if ((status === 401 || status === 403) && this.configured.setting !== null) return { cause: 'key' }
    if (status === 202 || status === 401 || status === 403) return { cause: 'blocked' }
    return { cause: 'error', explanation: `failed with HTTP ${status}; try again later.` }
  }

  /** An engine's own words may repeat the key, so a reason never quotes them. */
  private failureOf({ cause, explanation }: EngineRefusal): SearchFailure {
    const { name, label, setting } = this.configured.engine
    const usual =
      cause === 'key'
        ? `rejected the key; correct it in Settings or ${setting?.variable}.`
        : cause === 'limit'
          ? 'has reached its limit on searches; try again later.'
          : 'blocked the search; try again later, or set up another engine in Settings.'
    return { engine: name, cause, reason: `${label} ${explanation ?? usual}` }
  }
}

function failed(failure: SearchFailure): SearchOutcome {
  return { results: [], failures: [failure] }
}
