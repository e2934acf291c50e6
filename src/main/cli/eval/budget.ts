import type { Cap } from '@shared/runs/cap'
import type { Usage } from '@shared/runs/events'
import { tokensOf } from '../../frontends/cli/eval/row'

const costOf = ({ costUsd }: Usage): number => costUsd ?? 0

/** What the `other` runs leave of the suite's cap, within the cap on one run. Null if they leave nothing. */
export function capAfter(others: Usage[], suite: Cap, perRun: Cap): Cap | null {
  const left = (whole: number | null, own: number | null, amountOf: (usage: Usage) => number): number | null =>
    whole === null ? own : Math.min(whole - sumOf(others, amountOf), own ?? Infinity)
  const cap = {
    costUsd: left(suite.costUsd, perRun.costUsd, costOf),
    tokens: left(suite.tokens, perRun.tokens, tokensOf),
  }
  return (cap.costUsd ?? 1) > 0 && (cap.tokens ?? 1) > 0 ? cap : null
}

/** Whether a task of the average size so far still fits. One that is starved would measure the cap, not the research. */
export function hasRoomForAnother(used: Usage[], suite: Cap): boolean {
  const fits = (whole: number | null, amountOf: (usage: Usage) => number): boolean =>
    whole === null || sumOf(used, amountOf) * (1 + 1 / Math.max(1, used.length)) <= whole
  return fits(suite.costUsd, costOf) && fits(suite.tokens, tokensOf)
}

function sumOf(usages: Usage[], amountOf: (usage: Usage) => number): number {
  return usages.reduce((sum, usage) => sum + amountOf(usage), 0)
}
