import type { Limits } from '@shared/runs/depth'

/** Model calls and their input tokens: what has been used, or what may be. */
export interface Spend {
  calls: number
  tokens: number
}

export interface Account {
  spent: Spend
}

export const NO_SPEND: Spend = { calls: 0, tokens: 0 }
/** Prompts are measured by estimate, and a server may count a little more. */
const SAFETY_MARGIN = 0.97

export function capOf({ modelCalls, inputTokens }: Limits): Spend {
  return { calls: modelCalls, tokens: Math.floor(inputTokens * SAFETY_MARGIN) }
}

export function leftInAll(limits: Limits, { spent }: Account): Spend {
  return minus(capOf(limits), spent)
}

export function plus(a: Spend, b: Spend): Spend {
  return { calls: a.calls + b.calls, tokens: a.tokens + b.tokens }
}

export function minus(a: Spend, b: Spend): Spend {
  return { calls: a.calls - b.calls, tokens: a.tokens - b.tokens }
}

export function times({ calls, tokens }: Spend, factor: number): Spend {
  return { calls: Math.floor(calls * factor), tokens: Math.floor(tokens * factor) }
}

/** How many of `part` go into `whole`. */
export function howMany(whole: Spend, part: Spend): number {
  return Math.max(0, Math.floor(Math.min(whole.calls / part.calls, whole.tokens / part.tokens)))
}
