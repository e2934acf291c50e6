const MINUTE = 60_000
const HOUR = 60 * MINUTE
const DAY = 24 * HOUR

/** "just now", "5 min ago", "3 h ago", "2 d ago", and after a week the date. */
export function relativeTime(at: string, now: number): string {
  const then = new Date(at)
  const elapsed = now - then.getTime()
  if (elapsed < MINUTE) return 'just now'
  if (elapsed < HOUR) return `${Math.floor(elapsed / MINUTE)} min ago`
  if (elapsed < DAY) return `${Math.floor(elapsed / HOUR)} h ago`
  if (elapsed < 7 * DAY) return `${Math.floor(elapsed / DAY)} d ago`
  const year = then.getFullYear() === new Date(now).getFullYear() ? undefined : 'numeric'
  return then.toLocaleDateString('en-US', { month: 'short', day: 'numeric', year })
}
