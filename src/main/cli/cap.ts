import type { CapChange } from '@shared/runs/cap'

/** `none` is Infinity, since the parser of options takes null for no value. */
export interface CapOptions {
  maxCost?: number
  maxTokens?: number
}

export function capOf({ maxCost, maxTokens }: CapOptions): CapChange | undefined {
  if (maxCost === undefined && maxTokens === undefined) return undefined
  return { costUsd: maxCost === Infinity ? null : maxCost, tokens: maxTokens === Infinity ? null : maxTokens }
}
