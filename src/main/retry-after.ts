const LONGEST_MS = 24 * 60 * 60_000

/** A `Retry-After` header, which is in seconds or a date, as milliseconds from `now`. */
export function retryAfterMs(header: string | null, now: Date): number | null {
  if (!header?.trim()) return null
  const ms = Number.isNaN(Number(header)) ? Date.parse(header) - now.getTime() : Number(header) * 1000
  return Number.isNaN(ms) ? null : Math.min(Math.max(0, ms), LONGEST_MS)
}
