import { expect, it } from 'vitest'
import { unmatchedFigures } from './check'
import { derivableIn } from './derived'

const TOLD = ['The 180-day survey found that the fleet grew from 90 to 140 barges, on 3,100 km of canal, by 2019.']

it.each([
  ['It grew from 90 to 140 barges, by 56%.', []],
  ['It grew from 90 to 140 barges: 50 more, or 1.6 times as many.', []],
  ['It grew from 90 to 140 barges, by 65%.', ['65%']],
  ['It grew from 90 to 150 barges, by 60.', ['150', '60']],
  ['By 2019 there were 140 barges and 2159 crew.', ['2159']],
  ['A 6-month survey covered about 1,930 miles.', []],
  ['A 9-month survey covered 1,500 miles.', ['9', '1,500']],
  ['Barges weighed 6 kg.', ['6']],
])('in “%s”, what cannot be worked out is %o', (sentence, left) => {
  expect(unmatchedFigures(sentence, TOLD, derivableIn(sentence, TOLD))).toEqual(left)
})
