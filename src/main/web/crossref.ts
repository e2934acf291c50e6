import pLimit from 'p-limit'
import type { Host } from '../platform/host'
import { retryAfterMs } from '../retry-after'
import { untilAborted } from '../until-aborted'
import { agencyIn, workIn } from './crossref-records'
import { describeNetworkError } from './network-errors'
import type { Incoming, Transport } from './transport'
import type { DoiOutcome } from './types'
import { Pace, pause, SHORT_WAIT_MS, UNHINTED_WAIT_MS, type Rate } from './waiting'

/** A record lists the work's references, and some have thousands. */
const MOST_REPLY_BYTES = 8 * 1024 * 1024
const UNREACHABLE_MS = 2 * 60_000
const UNREADABLE = 'Crossref sent an answer that Footnote cannot read.'

type Unasked = Extract<DoiOutcome, { state: 'unasked' }>

/** Asks Crossref about one DOI at a time, at the pace that it names, for every run. */
export class Crossref {
  private readonly queue = pLimit(1)
  private readonly pace = new Pace()
  private rate: Rate = { requests: 1, perMs: 1000 }
  private rest: { reason: string; until: number } | null = null

  constructor(
    private readonly address: string,
    private readonly transport: Transport,
    private readonly host: Pick<Host, 'now'>,
  ) {}

  lookUp(doi: string, signal: AbortSignal): Promise<DoiOutcome> {
    return untilAborted(
      this.queue(() => this.takeTurn(doi, signal)),
      signal,
    )
  }

  private async takeTurn(doi: string, signal: AbortSignal): Promise<DoiOutcome> {
    const path = `works/${encodeURIComponent(doi)}`
    const record = await this.get(path, signal)
    if (typeof record === 'string') {
      const work = workIn(record)
      return work ? { state: 'found', work } : unasked(UNREADABLE)
    }
    if (record) return record
    // Crossref holds only its own DOIs, but knows whose the others are.
    const registration = await this.get(`${path}/agency`, signal)
    if (typeof registration !== 'string') return registration ?? { state: 'unknown' }
    const agency = agencyIn(registration)
    if (agency === null) return unasked(UNREADABLE)
    return { state: 'unasked', reason: `The DOI is registered with ${agency}, and Crossref has no record of it.` }
  }

  /** Null where there is no such record. */
  private async get(path: string, signal: AbortSignal): Promise<string | null | Unasked> {
    const url = new URL(path, this.address.replace(/\/*$/, '/'))
    for (let attempt = 1; ; attempt++) {
      const restMs = (this.rest?.until ?? 0) - performance.now()
      if (this.rest && (restMs > SHORT_WAIT_MS || attempt > 2)) return unasked(this.rest.reason)
      await pause(restMs, signal)
      await pause(this.pace.book(this.rate, Infinity) ?? 0, signal)
      try {
        const { status, text } = await this.transport.exchange({ url }, 'anywhere', signal, (reply) => this.read(reply))
        if (status === 200) return text
        if (status === 404) return null
        if (status !== 429) return unasked(`Crossref failed with HTTP ${status}.`)
      } catch (error) {
        signal.throwIfAborted()
        this.restFor(UNREACHABLE_MS, `Crossref could not be reached: ${describeNetworkError(error)}.`)
      }
    }
  }

  private async read(incoming: Incoming): Promise<{ status: number; text: string }> {
    const { status } = incoming
    this.rate = rateNamedIn(incoming) ?? this.rate
    if (status === 429) {
      const waitMs = retryAfterMs(incoming.header('retry-after'), this.host.now()) ?? UNHINTED_WAIT_MS
      this.restFor(waitMs, 'Crossref asked for fewer requests.')
    }
    return { status, text: new TextDecoder().decode((await incoming.read(MOST_REPLY_BYTES)).bytes) }
  }

  private restFor(ms: number, reason: string): void {
    this.rest = { reason, until: performance.now() + ms }
  }
}

function rateNamedIn(incoming: Incoming): Rate | null {
  const requests = Number(incoming.header('x-rate-limit-limit'))
  const seconds = Number.parseFloat(incoming.header('x-rate-limit-interval') ?? '')
  return requests > 0 && seconds > 0
    ? { requests: 1, perMs: Math.min((seconds * 1000) / requests, SHORT_WAIT_MS) }
    : null
}

function unasked(reason: string): Unasked {
  return { state: 'unasked', reason, hasFailed: true }
}
