import { expect, it } from 'vitest'
import { closingTagsIn, loopStartOf, placeIn } from './engine'

const LINE = 'The ferry saved money in each of the twelve months, and the passengers said that they liked it [E1]. '

it('cuts prose back to where it began to repeat', () => {
  const text = `# Savings\n${LINE.repeat(3)}`
  expect(text.slice(0, loopStartOf(text) ?? 0)).toBe(`# Savings\n${LINE}`)
})

it('lets a report say a thing twice, and draw a wide table', () => {
  expect(loopStartOf(`${LINE}\n## Findings\n${LINE}`)).toBeNull()
  expect(loopStartOf('| --- '.repeat(40))).toBeNull()
})

it('knows the tags that close a prompt’s parts from those within a line', () => {
  expect(closingTagsIn('<draft>A <quote>b</quote>.</draft>\nRevise it.')).toEqual(['</draft>'])
})

it.each([
  ['{"a": "b \\" [', true, false],
  ['{"a": [1, 1, 1, ', false, false],
  ['{"a": [{"id": 1, "is": "so"}, {"id": 2, "is": "so"}, ', false, false],
  ['{"a": [{"id": 1, "is": "so"}, {"id": 1, "is": "so"}, {"', true, true],
  ['{"a": ["the same again", "the same again", ""], "b": ', false, false],
  [`{"a": "${LINE.repeat(3)}`, true, true],
])('finds its place in %s', (json, isInString, isLooping) => {
  expect(placeIn(json)).toEqual({ isInString, isLooping })
})
