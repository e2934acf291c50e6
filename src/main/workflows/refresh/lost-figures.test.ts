import { expect, test } from 'vitest'
import { dependencesOf } from './lost-figures'

test('a figure that changed does not take the year beside it along', () => {
  const claim = 'The mill ground 3,128 sacks in 2023.'
  const quoted = [{ was: claim, now: claim.replace('3,128', '3,218'), edit: 'figures' as const }]
  expect(dependencesOf(claim, claim, [{ quoted, around: [] }], [])).toMatchObject([
    { figure: '3,128', isLost: true },
    { figure: '2023', isLost: false },
  ])
})
