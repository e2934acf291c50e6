import { expect, test } from 'vitest'
import { emptyCell } from '@shared/table/schema'
import type { Row } from '@shared/table/view'
import { arrange, UNARRANGED } from './arrange'

type Value = string | null | [text: string, number: number]

function rowOf(given: Value): Row {
  const [value, number] = Array.isArray(given) ? given : [given, null]
  const cells = [{ ...emptyCell('answered' as const), value, number }]
  return { source: '/paper.pdf', name: 'paper.pdf', document: null, unread: null, cells }
}

const valuesIn = (rows: Row[]) => rows.map(({ cells }) => cells[0].value)
const sorted = (rows: Row[], isDescending: boolean) =>
  valuesIn(arrange(rows, { ...UNARRANGED, order: { column: 1, isDescending } }))

test.each<[string, Value[]]>([
  ['scale words', ['900', '12k', '2 million', '3–4 million', '$5m', '$1.5bn']],
  ['thousands', ['n = 85', '900 adults', '1,200', 'about 14 000', '1,000,000.5']],
  ['signs and decimals', ['−12', '-0.5', '0,125', '0.25', '.3', '1,5', '2']],
  ['units', ['20 mg', '500 g', '3 kg', '2 thousand tonnes']],
  ['metres, not millions', ['40 cm', '500 m', '2 km']],
  ['a bare number, in the commonest unit', ['6 weeks', '2 years', '3', '5 years']],
  ['what is no figure', ['COVID-19', 'Phase 2', 'Phase 10', 'Survey']],
  ['dates', ['2019-12-01', '2020-02-10', '2020-11-03']],
  [
    'a number column',
    [
      ['10–20 mg', 10],
      ['500 g', 500],
      ['1,5 kg', 1.5],
      ['twelve', 12],
      ['30 kg', 30],
    ],
  ],
])('a column sorts by value: %s', (_kind, values) => {
  const rising = values.map(rowOf)
  expect(sorted(rising.toReversed(), false)).toEqual(valuesIn(rising))
  expect(sorted(rising, true)).toEqual(valuesIn(rising).toReversed())
})

test('words follow the figures, and empty cells come last, either way', () => {
  const rows = [null, 'Unclear', '7', '40'].map(rowOf)
  expect(sorted(rows, false)).toEqual(['7', '40', 'Unclear', null])
  expect(sorted(rows, true)).toEqual(['40', '7', 'Unclear', null])
})

test('the filter ignores case and accents', () => {
  const rows = ['São Paulo cohort', 'Lisbon cohort'].map(rowOf)
  expect(valuesIn(arrange(rows, { ...UNARRANGED, words: 'COHORT sao' }))).toEqual(['São Paulo cohort'])
})
