import pLimit, { type LimitFunction } from 'p-limit'
import type { Host } from '../platform/host'
import { retryAfterMs, untilAborted } from '../platform/time'
import type { Entrant } from './config'
import { RESULTS_ASKED, type Rebuff, type Reply, type Search } from './engines/engine'
import { Pace, pause, SHORT_WAIT_MS, UNHINTED_WAIT_MS } from './limits'
import { resultsFrom } from './results'
import { describeNetworkError, type Transport } from './transport'
import type { SearchFailure, SearchOutcome, SearchResult } from './types'

const MOST_REPLY_BYTES = 4 * 1024 * 1024
/** Long enough that a run without a network ends soon, and short enough that a long run outlives a hiccup. */
const UNREACHABLE_MS = 2 * 60_000

/** A failure that stands in for the engine's answer until a time. */
interface Setback {
  failure: SearchFailure
  until: number
}

/** What one run has learnt about the engines that it should not ask again, by name. */
export type Setbacks = Map<string, Setback>

export interface Asking {
  query: string
  setbacks: Setbacks
  /** How long the query may wait for its turn. */
  patienceMs: number
  signal: AbortSignal
}

/** Speaks to one engine under one key, within its limits, for every run. */
export class EngineClient {
  private readonly queue: LimitFunction
  private readonly pace = new Pace()
  /** The engine's own request to be left alone. */
  private rest: Setback | null = null

  constructor(
    private readonly entrant: Entrant,
    private readonly transport: Transport,
    private readonly host: Pick<Host, 'now'>,
  ) {
    this.queue = pLimit(entrant.engine.connections)
  }

  ask(asking: Asking): Promise<SearchOutcome> {
    const deadline = performance.now() + asking.patienceMs
    return untilAborted(
      this.queue(() => this.takeTurn(asking, deadline)),
      asking.signal,
    )
  }

  private async takeTurn({ query, setbacks, signal }: Asking, deadline: number): Promise<SearchOutcome> {
    const { engine, setting } = this.entrant
    for (let attempt = 1; ; attempt++) {
      const setback = setbacks.get(engine.name)
      if (setback && setback.until > performance.now()) return failed(setback.failure)
      const restMs = (this.rest?.until ?? 0) - performance.now()
      if (this.rest && restMs > Math.max(0, Math.min(SHORT_WAIT_MS, deadline - performance.now()))) {
        return failed(this.rest.failure)
      }
      await pause(restMs, signal)
      const waitMs = this.pace.book(engine.rate, deadline - performance.now())
      if (waitMs === null) return failed(this.failureOf({ cause: 'limit' }))
      await pause(waitMs, signal)

      const answer = await this.send({ query, address: engine.address, setting }, signal)
      if (Array.isArray(answer)) return { results: answer, failures: [] }
      const failure = this.failureOf(answer)
      if (answer.waitMs !== undefined) this.rest = { failure, until: performance.now() + answer.waitMs }
      if (answer.cause === 'limit' && attempt === 1) continue
      if (answer.cause === 'key' || answer.cause === 'blocked') setbacks.set(engine.name, { failure, until: Infinity })
      if (answer.cause === 'network') setbacks.set(engine.name, { failure, until: performance.now() + UNREACHABLE_MS })
      return failed(failure)
    }
  }

  private async send(search: Search, signal: AbortSignal): Promise<SearchResult[] | Rebuff> {
    const { engine } = this.entrant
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
    const rebuff = engine.rebuffIn?.(reply, search) ?? this.rebuffByStatus(reply)
    if (rebuff?.cause === 'limit') return { ...rebuff, waitMs: reply.hintMs ?? rebuff.waitMs ?? UNHINTED_WAIT_MS }
    if (rebuff) return rebuff
    try {
      return resultsFrom(engine.name, await engine.hitsIn(reply.text, search)).slice(0, RESULTS_ASKED)
    } catch {
      if (/<!doctype html|<html|<body|<form/i.test(reply.text)) return { cause: 'blocked' }
      return { cause: 'error', explanation: 'sent an answer that Footnote cannot read; try another engine.' }
    }
  }

  private rebuffByStatus({ status }: Reply): Rebuff | null {
    if (status === 200) return null
    if (status === 429 || status === 402) return { cause: 'limit' }
    if ((status === 401 || status === 403) && this.entrant.setting !== null) return { cause: 'key' }
    if (status === 202 || status === 401 || status === 403) return { cause: 'blocked' }
    return { cause: 'error', explanation: `failed with HTTP ${status}; try again later.` }
  }

  /** An engine's own words may repeat the key, so a reason never quotes them. */
  private failureOf({ cause, explanation }: Rebuff): SearchFailure {
    const { name, label, setting } = this.entrant.engine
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
