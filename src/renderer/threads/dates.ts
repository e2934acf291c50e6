import type { ThreadSummary } from '@shared/contract/threads'
import { MONTHS } from '@shared/format/figures'

const RECENT = [
  { days: 0, name: 'Today' },
  { days: 1, name: 'Yesterday' },
  { days: 7, name: 'Previous 7 days' },
  { days: 30, name: 'Previous 30 days' },
]

export function pinnedFirst(threads: ThreadSummary[]): ThreadSummary[] {
  return [...threads.filter(({ isPinned }) => isPinned), ...threads.filter(({ isPinned }) => !isPinned)]
}

/** By the user's calendar, not by spans of 24 hours. */
export function groupOf({ isPinned, updatedAt }: Pick<ThreadSummary, 'isPinned' | 'updatedAt'>, now: number): string {
  if (isPinned) return 'Pinned'
  const [then, today] = [new Date(updatedAt), new Date(now)]
  const recent = RECENT.find(
    ({ days }) => then >= new Date(today.getFullYear(), today.getMonth(), today.getDate() - days),
  )
  return recent?.name ?? `${MONTHS[then.getMonth()]} ${then.getFullYear()}`
}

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
