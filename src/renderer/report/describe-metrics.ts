import type { Metrics } from '@shared/run-view'
import { countOf } from '@shared/words'

export function describeMetrics({ seconds, modelCalls, inputTokens, outputTokens, costUsd }: Metrics): string {
  const time = `Researched in ${describeDuration(seconds)}`
  if (modelCalls === 0) return `${time} · no model calls`
  const tokens = `${countOf(inputTokens, 'token')} in, ${outputTokens.toLocaleString('en-US')} out`
  return [time, countOf(modelCalls, 'model call'), tokens, describeCost(costUsd)].join(' · ')
}

function describeDuration(seconds: number): string {
  if (seconds < 1) return 'under a second'
  const whole = Math.round(seconds)
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`
}

function describeCost(costUsd: number | null): string {
  if (costUsd === null) return 'cost unknown'
  return costUsd > 0 && costUsd < 0.01 ? 'under $0.01' : `$${costUsd.toFixed(2)}`
}
