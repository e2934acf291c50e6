import { UserError } from '@shared/errors'
import type { Cap, Estimate } from '@shared/runs/cap'
import type { Limits } from '@shared/runs/depth'
import type { Models } from '../models/chat'

/** Output tokens for each input token, over a run. Reasoning models write more; the ledger holds the cap regardless. */
const OUTPUT_RATIO = 0.2
/** The part of a run's input that the researchers read. */
const READER_SHARE = 0.55
/** The part of its limit that a run with one round and one draft uses. */
const SHORT_RUN_SHARE = 0.2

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
  const [reading, writing] = [reader, writer].map(
    ({ prices: [first] }) => first?.price && first.price.input + first.price.output * OUTPUT_RATIO,
  )
  if (typeof reading !== 'number' || typeof writing !== 'number') return null
  return (reading * READER_SHARE + writing * (1 - READER_SHARE)) / 1e6
}
