import type { Price } from '@shared/contract/providers'
import { UserError } from '@shared/errors'
import type { Cap, Estimate } from '@shared/runs/cap'
import type { Limits } from '@shared/runs/depth'
import type { Agent, RunEvent, Usage } from '@shared/runs/events'
import type { Models, PlannedAttempt } from '../models/chat'
import { closeAttempt, lostAttempts, openAttempt } from '../store/runs/runs'
import type { JournalScope } from './journal'

const LOST = 'The run stopped during this call, so what it used is estimated.'

/** Prompts are measured without the server's tokenizer, and tables or numbers can count for this much more. */
const FIRST_MARGIN = 1.3
/** A reply with less room than this would be cut off before it said anything. */
const SHORTEST_REPLY_TOKENS = 250

export class CapReachedError extends Error {}

interface Amount {
  tokens: number
  costUsd: number
}

interface Reservation {
  maxOutputTokens: number
  isCapped: boolean
  /** Returns the attempt's event. The caller commits it together with `close`. */
  settle(usage: Usage, failure: string | null): { event: RunEvent; close: () => void }
}

/**
 * Holds a run to its cap, across parallel branches and crashes. The most that an attempt could cost is set aside,
 * on disk too, before it is made.
 */
export class Ledger {
  private readonly spent: Amount
  private readonly held = new Set<Amount>()
  private settled = Promise.withResolvers<void>()
  private margin = FIRST_MARGIN

  constructor(
    private readonly scope: JournalScope,
    private readonly cap: Cap,
  ) {
    const { db, log, runId } = scope
    // Rechecking an edit can be cut off after the run has finished, when no owner is left to count the loss.
    const unsettled = lostAttempts(db, runId).flatMap(({ event }) => (event.type === 'usage' ? event.usage : []))
    this.spent = totalOf([...log.viewOf(runId).usage, ...unsettled].map(amountOf))
    scope.signal.addEventListener('abort', () => this.settled.resolve())
  }

  /** `share` is how much of the cap the run may have used once this attempt is paid for. Null if it cannot be. */
  async reserve(attempt: PlannedAttempt, agent: Agent, share: number): Promise<Reservation | null> {
    for (;;) {
      this.scope.signal.throwIfAborted()
      const inputTokens = Math.ceil(attempt.inputTokens * this.margin)
      const room = this.roomForOutput(attempt, inputTokens, share)
      // Attempts under way usually cost far less than was reserved for them, so waiting frees room.
      if (room < attempt.maxOutputTokens && this.held.size > 0) await this.settled.promise
      else if (room < Math.min(attempt.maxOutputTokens, SHORTEST_REPLY_TOKENS)) return null
      else return this.hold(attempt, agent, inputTokens, Math.min(room, attempt.maxOutputTokens))
    }
  }

  private roomForOutput({ price }: PlannedAttempt, inputTokens: number, share: number): number {
    const used = totalOf([this.spent, ...this.held])
    const byTokens = (this.cap.tokens ?? Infinity) * share - used.tokens - inputTokens
    if (this.cap.costUsd === null) return Math.floor(byTokens)
    if (price === null) return 0
    const money = this.cap.costUsd * share - used.costUsd - (inputTokens * dearestInputOf(price)) / 1e6
    return money < 0 ? 0 : Math.floor(Math.min(byTokens, price.output === 0 ? Infinity : (money * 1e6) / price.output))
  }

  private hold(attempt: PlannedAttempt, agent: Agent, inputTokens: number, maxOutputTokens: number): Reservation {
    const { db, runId } = this.scope
    const { model, price } = attempt
    const priced = (input: number, output: number): Usage => ({
      inputTokens: input,
      outputTokens: output,
      costUsd: price && (input * dearestInputOf(price) + output * price.output) / 1e6,
    })
    const worst = priced(inputTokens, maxOutputTokens)
    const isCapped = this.cap.costUsd !== null || this.cap.tokens !== null
    // Under a cap a lost attempt has to count as the most that it could have been.
    const ifLost = isCapped ? worst : priced(attempt.inputTokens, 0)
    const id = openAttempt(db, runId, { type: 'usage', agent, model, milliseconds: 0, failure: LOST, usage: ifLost })
    const amount = amountOf(worst)
    const startedAt = performance.now()
    this.held.add(amount)

    return {
      maxOutputTokens,
      isCapped,
      settle: (usage, failure) => {
        this.held.delete(amount)
        Object.assign(this.spent, totalOf([this.spent, amountOf(usage)]))
        this.margin = Math.max(this.margin, (usage.inputTokens / attempt.inputTokens) * 1.1)
        this.settled.resolve()
        this.settled = Promise.withResolvers()
        const milliseconds = Math.round(performance.now() - startedAt)
        return {
          event: { type: 'usage', agent, model, milliseconds, failure, usage },
          close: () => closeAttempt(db, id),
        }
      },
    }
  }
}

/** All of a prompt may be written to the provider's cache, which costs more than plain input. */
function dearestInputOf({ input, cacheWrite = input }: Price): number {
  return Math.max(input, cacheWrite)
}

function amountOf({ inputTokens, outputTokens, costUsd }: Usage): Amount {
  return { tokens: inputTokens + outputTokens, costUsd: costUsd ?? 0 }
}

function totalOf(amounts: Amount[]): Amount {
  return amounts.reduce((a, b) => ({ tokens: a.tokens + b.tokens, costUsd: a.costUsd + b.costUsd }), {
    tokens: 0,
    costUsd: 0,
  })
}

/** Output tokens for each input token, over a run. Reasoning models write more; the ledger holds the cap regardless. */
const OUTPUT_RATIO = 0.2
/** The part of a run's input that the researchers read. */
const READER_SHARE = 0.55
/** The part of that which repeats an earlier request, and so is read from a provider's cache. */
const CACHED_SHARE = 0.65
/** The part of its limit that a run with one round and one draft uses. */
const SHORT_RUN_SHARE = 0.1

/** The depth's limits, lowered so that the run plans no more than the cap can pay for. */
export function limitsUnder(cap: Cap, limits: Limits, models: Models | null): Limits {
  const perToken = models && costOfInputToken(models)
  const byTokens = (cap.tokens ?? Infinity) / (1 + OUTPUT_RATIO)
  const byMoney = cap.costUsd === null || !perToken ? Infinity : cap.costUsd / perToken
  return { ...limits, inputTokens: Math.floor(Math.min(limits.inputTokens, byTokens, byMoney)) }
}

export function estimateOf(cap: Cap, limits: Limits, models: Models): Estimate {
  const most = limitsUnder(cap, limits, models).inputTokens
  const least = Math.min(most / 2, limits.inputTokens * SHORT_RUN_SHARE)
  const perToken = costOfInputToken(models)
  const tokensOf = (input: number): number => Math.round(input * (1 + OUTPUT_RATIO))
  return {
    cap,
    tokens: [tokensOf(least), tokensOf(most)],
    costUsd: perToken === null ? null : [least * perToken, most * perToken],
  }
}

export function refuseUnpricedCap({ costUsd }: Cap, models: Models | null): void {
  const unpriced = models && [...models.reader.prices, ...models.writer.prices].find(({ price }) => price === null)
  if (costUsd === null || !unpriced) return
  throw new UserError(
    `The price of ${unpriced.model} is unknown, so a cap in dollars cannot be held. Enter its price in Settings, or lift that cap (--max-cost none in a terminal) and cap the tokens instead.`,
  )
}

/** In dollars, with its share of output, on the first model of each chain. Null if a price is unknown. */
function costOfInputToken({ reader, writer }: Models): number | null {
  const [reading, writing] = [reader.prices[0]?.price, writer.prices[0]?.price]
  if (!reading || !writing) return null
  const input = CACHED_SHARE * (reading.cacheRead ?? reading.input) + (1 - CACHED_SHARE) * dearestInputOf(reading)
  const toRead = input + reading.output * OUTPUT_RATIO
  const toWrite = writing.input + writing.output * OUTPUT_RATIO
  return (toRead * READER_SHARE + toWrite * (1 - READER_SHARE)) / 1e6
}
