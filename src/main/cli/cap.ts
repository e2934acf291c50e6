import type { Cap } from '@shared/cap'

export interface CapOptions {
  maxCost?: number
  maxTokens?: number
}

/** Either option replaces the whole cap, so that a token cap can stand in where a price is unknown. */
export function capOf({ maxCost, maxTokens }: CapOptions): Cap | undefined {
  if (maxCost === undefined && maxTokens === undefined) return undefined
  return { costUsd: maxCost ?? null, tokens: maxTokens ?? null }
}
