import { expect, test } from 'vitest'
import { differencesOf } from './changes'

test('marks whole numbers and runs of words, and loses no text', () => {
  const texts = ['It cost 1,250 euros and was late.', 'It cost 1,300 euros and came in early.'] as const
  const sides = Object.values(differencesOf(...texts))
  expect(sides.map((side) => side.map(({ text }) => text).join(''))).toEqual(texts)
  expect(sides.map((side) => side.filter(({ differs }) => differs).map(({ text }) => text))).toEqual([
    ['1,250', 'was late'],
    ['1,300', 'came in early'],
  ])
})
