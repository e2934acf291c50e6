import { expect, test } from 'vitest'
import { groupOf, relativeTime } from './dates'

const now = new Date(2026, 2, 1, 0, 10).getTime()

test.each([
  [new Date(2026, 2, 1, 9), 'Today'],
  [new Date(2026, 1, 28, 23, 55), 'Yesterday'],
  [new Date(2026, 1, 27, 23, 55), 'Previous 7 days'],
  [new Date(2026, 0, 30), 'Previous 30 days'],
  [new Date(2026, 0, 29), 'January 2026'],
])('%s belongs under "%s", unless it is pinned', (then, group) => {
  expect(groupOf({ projectId: null, isPinned: false, updatedAt: then.toISOString() }, now)).toBe(group)
  expect(groupOf({ isPinned: true, updatedAt: then.toISOString() }, now)).toBe('Pinned')
})

test.each([
  [new Date(2026, 5, 20, 12, 5), 'just now'],
  [new Date(2026, 5, 20, 11, 59, 1), 'just now'],
  [new Date(2026, 5, 20, 11, 1), '59 min ago'],
  [new Date(2026, 5, 20, 9), '3 h ago'],
  [new Date(2026, 5, 18, 11), '2 d ago'],
  [new Date(2026, 5, 1, 12), 'Jun 1'],
  [new Date(2025, 5, 1, 12), 'Jun 1, 2025'],
])('%s reads as "%s"', (then, words) => {
  expect(relativeTime(then.toISOString(), new Date(2026, 5, 20, 12).getTime())).toBe(words)
})
