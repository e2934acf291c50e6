import { expect, test } from 'vitest'
import { relativeTime } from './dates'

const now = new Date(2026, 5, 20, 12)

test.each([
  [new Date(2026, 5, 20, 12, 5), 'just now'],
  [new Date(2026, 5, 20, 11, 59, 1), 'just now'],
  [new Date(2026, 5, 20, 11, 1), '59 min ago'],
  [new Date(2026, 5, 20, 9), '3 h ago'],
  [new Date(2026, 5, 18, 11), '2 d ago'],
  [new Date(2026, 5, 1, 12), 'Jun 1'],
  [new Date(2025, 5, 1, 12), 'Jun 1, 2025'],
])('%s reads as "%s"', (then, words) => {
  expect(relativeTime(then.toISOString(), now.getTime())).toBe(words)
})
