import { countOf } from '../format/words'
import type { Cap, Estimate } from '../runs/cap'
import type { Silence } from '../runs/events'
import type { Metrics } from '../runs/view'
import type { BuiltinModel, ModelRef, NamedServer } from './providers'

export const STANDINGS = { ready: 'Ready', untested: 'Not tested', unset: 'Not set up', blocked: 'Blocked' }

export const LOCAL_ONLY_REASON = 'Local only is on in Settings, so nothing is searched for or fetched.'

export function isNamedServer(id: string): id is NamedServer {
  return id.startsWith('compatible/')
}

export function serverNameOf(id: NamedServer): string {
  return id.slice(id.indexOf('/') + 1)
}

/** A GGUF file goes by its name, not its path. */
export function modelNameOf({ provider, model }: ModelRef): string {
  return provider === 'builtin' ? model.replace(/^.*[\\/]/, '') : model
}

/** As `FOOTNOTE_MODEL` takes it. Two providers, or two folders, may each have a model of one name. */
export function referenceOf({ provider, model }: ModelRef): string {
  return `${provider}:${model}`
}

/** "14 calls · 61,200 tokens · $0.09 · 48 s". */
export function describeMetrics(metrics: Metrics): string {
  const { modelCalls, inputTokens, outputTokens, cachedTokens, costUsd, seconds } = metrics
  const tokens = inputTokens + outputTokens
  const time = describeDuration(seconds)
  if (modelCalls === 0 && tokens === 0) return `No model calls · ${time}`
  const cost = costUsd === null ? 'cost unknown' : describeCost(costUsd)
  const cached = cachedTokens ? ` (${cachedTokens.toLocaleString('en-US')} cached)` : ''
  return [countOf(modelCalls, 'call'), countOf(tokens, 'token') + cached, cost, time].join(' · ')
}

/** Less than a cent keeps two digits, so that what cost something never reads as nothing. */
export function describeCost(costUsd: number | null): string {
  if (costUsd === null) return 'unknown'
  if (costUsd === 0) return '$0'
  return dollars(costUsd, costUsd < 0.01 ? { maximumSignificantDigits: 2 } : {})
}

/** "No reply from groq:m for 45 s. Footnote gives up after 5 min." */
export function describeSilence({ model, seconds, limitSeconds }: Silence): string {
  return `No reply from ${model} for ${describeDuration(seconds)}. Footnote gives up after ${limitSeconds / 60} min.`
}

function describeDuration(seconds: number): string {
  if (seconds < 1) return 'under 1 s'
  const whole = Math.round(seconds)
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`
}

/** "About 20,000–130,000 tokens · $0.03–$0.21". */
export function describeEstimate({ tokens, costUsd }: Estimate): string {
  const counts = tokens.map((count) => count.toLocaleString('en-US', { maximumSignificantDigits: 2 }))
  const cost = costUsd === null ? 'cost unknown' : rangeOf(costUsd.map(describeCost))
  return `About ${rangeOf(counts)} tokens · ${cost}`
}

/** As the user gave it, never rounded. */
export function describeCap({ costUsd, tokens }: Cap): string {
  const parts = [
    ...(costUsd === null ? [] : [dollars(costUsd, { maximumFractionDigits: 10 })]),
    ...(tokens === null ? [] : [countOf(tokens, 'token')]),
  ]
  return parts.length === 0 ? 'No cap' : `Capped at ${parts.join(' and ')}`
}

export function describeBuiltin({ state, bytes, receivedBytes, isRecommended, problem }: BuiltinModel): string {
  const size = describeBytes(bytes)
  const extent = `${describeBytes(receivedBytes)} of ${size}`
  if (state === 'downloading') return `Downloading · ${extent}`
  if (state === 'paused') return `${problem === null ? 'Paused' : 'The download stopped'} at ${extent}`
  if (state === 'ready') return `${size} · Downloaded`
  return isRecommended ? `${size} · Recommended for this computer’s memory` : size
}

export function describeBytes(bytes: number): string {
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`
}

function dollars(amount: number, digits: Intl.NumberFormatOptions): string {
  return amount.toLocaleString('en-US', { style: 'currency', currency: 'USD', ...digits })
}

function rangeOf(ends: string[]): string {
  return [...new Set(ends)].join('–')
}

export function describeLatency(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`
}

/** By the address alone: any other name could be made to resolve anywhere. */
export function isLoopback(address: string): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(URL.parse(address)?.hostname ?? '')
}
