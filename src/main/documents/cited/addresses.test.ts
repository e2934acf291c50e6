import { expect, test } from 'vitest'
import { referenceTo } from './addresses'

test.each([
  ['file:///home/roe/tides%201.pdf#page=2', '/home/roe/tides 1.pdf'],
  ['Caf%C3%A9%20rent 5%.rtf', 'Café rent 5%.rtf'],
  ['file:///C:/Papers/tides.pdf', 'C:/Papers/tides.pdf'],
  ['file:///C:\\Papers\\tides.pdf', 'C:/Papers/tides.pdf'],
  ['C:\\Papers\\tides.pdf', 'C:/Papers/tides.pdf'],
  ['..\\tides.pdf', '../tides.pdf'],
])('a link to %s names the file %s', (target, path) => {
  expect(referenceTo(target)?.path).toBe(path)
})
