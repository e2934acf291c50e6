import { expect, test } from 'vitest'
import { moveHeading } from './outline-editor'

const HEADINGS = (['T1', 'A2', 'a3', 'B2', 'b3', 'c3'] as const).map((code) => ({
  text: code[0],
  level: Number(code[1]) as 1 | 2 | 3,
  guidance: '',
}))

test.each([
  [1, 1, 'TBbcAa'],
  [3, -1, 'TBbcAa'],
  [4, -1, 'TAabBc'],
  [4, 1, 'TAaBcb'],
  [1, -1, undefined],
  [3, 1, undefined],
  [0, 1, undefined],
] as const)('heading %i moved by %i gives %s', (index, step, order) => {
  expect(
    moveHeading(HEADINGS, index, step)
      ?.map(({ text }) => text)
      .join(''),
  ).toBe(order)
})
