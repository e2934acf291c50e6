import { expect, test } from 'vitest'
import { fileNameFor } from '.'

test.each([
  ['Costs: up, or down?', 'Costs up, or down.md'],
  ['../../etc/passwd', 'etc passwd.md'],
  ['CON', 'Report CON.md'],
  ['???', 'Report.md'],
  ['word '.repeat(50), `${'word '.repeat(11).trim()}.md`],
])('names the file for %j', (title, name) => {
  expect(fileNameFor(title, 'md')).toBe(name)
})
