import { retryAfterMs } from '../retry-after'
import type { Rebuff } from './provider-error'

const UNIT_MS: Record<string, number> = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000 }

/** How long the server asks us to wait, in whichever form its provider says so. */
export function retryHintOf({ headers, body }: Rebuff, now: number): number | null {
  const milliseconds = Number.parseFloat(headers.get('retry-after-ms') ?? '')
  if (milliseconds >= 0) return milliseconds

  const afterMs = retryAfterMs(headers.get('retry-after'), new Date(now))
  if (afterMs !== null) return afterMs

  const stated = /(?:"retryDelay":\s*"|(?:try again|retry) in )((?:[\d.]+(?:ms|[hms]))+)/i.exec(body)?.[1]
  const spent = ['tokens', 'requests'].find((what) => headers.get(`x-ratelimit-remaining-${what}`) === '0')
  return durationOf(stated ?? (spent && headers.get(`x-ratelimit-reset-${spent}`)) ?? '')
}

/** "172ms", "34s", "2m59.56s". */
function durationOf(text: string): number | null {
  const parts = [...text.matchAll(/(\d+(?:\.\d+)?)(ms|[hms])/g)]
  if (parts.length === 0) return null
  return Math.ceil(parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0))
}
