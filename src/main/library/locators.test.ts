import { expect, test } from 'vitest'
import { locatorOf } from './locators'

const ROWS = [
  { start: 0, end: 9, row: 14 },
  { start: 10, end: 19, row: 16 },
]
const PROSE = [{ start: 0, end: 19 }]

test.each([
  ['pdf', { page: 3, section: 'Methods', sentences: PROSE }, 0, 'p. 3'],
  ['pptx', { page: 2, section: 'Plan', sentences: PROSE }, 0, 'slide 2'],
  ['xlsx', { page: null, section: 'Sales', sentences: ROWS }, 10, 'Sales, row 16'],
  ['csv', { page: null, section: null, sentences: ROWS }, 0, 'rows 14–16'],
  ['docx', { page: null, section: 'Methods', sentences: PROSE }, 0, '§ Methods'],
  ['text', { page: null, section: null, sentences: PROSE }, 0, null],
])('%s', (format, passage, start, expected) => {
  expect(locatorOf(format, passage, { start, end: 19 })).toBe(expected)
})
