import { UserError } from '@shared/errors'
import type { Cap, Estimate } from '@shared/runs/cap'
import type { Limits } from '@shared/runs/depth'
import type { Agent, RunEvent, Usage } from '@shared/runs/events'
import type { Models, PlannedAttempt } from '../models/chat'
import { closeAttempt, lostAttempts, openAttempt } from '../store/runs/runs'
import { Budget, dearestInputOf, dearestUsageOf } from './budget'
import type { JournalScope } from './journal'

const LOST = 'The run stopped during this call, so what it used is estimated.'

interface Reservation {
  maxOutputTokens: number
  isCapped: boolean
  /** Returns the attempt's event. The caller commits it together with `close`. */
  settle(usage: Usage, failure: string | null): { event: RunEvent; close: () => void }
}

/** Holds a run to its cap, across parallel branches and crashes: what its budget sets aside is noted on disk too. */
export class Ledger {
  private readonly budget: Budget

  constructor(
    private readonly scope: JournalScope,
    cap: Cap,
    shared?: Budget,
  ) {
    const { db, log, runId } = scope
    // Rechecking an edit can be cut off after the run has finished, when no owner is left to count the loss.
    const unsettled = lostAttempts(db, runId).flatMap(({ event }) => (event.type === 'usage' ? event.usage : []))
    this.budget = new Budget(cap, [...log.viewOf(runId).usage, ...unsettled], shared)
  }

  /** `share` is how much of the cap the run may have used once this attempt is paid for. Null if it cannot be. */
  async reserve(attempt: PlannedAttempt, agent: Agent, share: number): Promise<Reservation | null> {
    const { db, runId, signal } = this.scope
    const hold = await this.budget.reserve(attempt, share, signal)
    if (hold === null) return null
    const { model, price } = attempt
    const { maxOutputTokens, isCapped, worst } = hold
    // Under a cap a lost attempt has to count as the most that it could have been.
    const ifLost = isCapped ? worst : dearestUsageOf(attempt.inputTokens, 0, price)
    let id: number
    try {
      signal.throwIfAborted()
      id = openAttempt(db, runId, { type: 'usage', agent, model, milliseconds: 0, failure: LOST, usage: ifLost })
    } catch (error) {
      // Other runs may be waiting for the shared budget.
      hold.settle(dearestUsageOf(0, 0, price))
      throw error
    }
    const startedAt = performance.now()

    return {
      maxOutputTokens,
      isCapped,
      settle(usage, failure) {
        hold.settle(usage)
        const milliseconds = Math.round(performance.now() - startedAt)
        return {
          event: { type: 'usage', agent, model, milliseconds, failure, usage },
          close: () => closeAttempt(db, id),
        }
      },
    }
  }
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
