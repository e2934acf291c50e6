import { expect, test } from 'vitest'
import { parseColumn } from './columns'
import { costsMoney, mayPassCap, workFor } from './estimate'

const [AGE, DOSE] = ['Age [number]', 'Dose'].map(parseColumn)
const workloadAt = (price, costUsd = null) => ({
  known: [AGE],
  groups: [
    { filled: [0], documents: 90, tokens: 90_000 },
    { filled: [], documents: 10, tokens: 10_000 },
  ],
  unchecked: 0,
  terms: { reader: price, checker: price, cap: { costUsd, tokens: null } },
})
const PAID = { input: 1, output: 4 }

test('only missing cells count, and a column of another type is another column', () => {
  expect(workFor([AGE], workloadAt(PAID))).toMatchObject({ cells: 10, documents: 10 })
  expect(workFor([DOSE, AGE], workloadAt(PAID))).toMatchObject({ cells: 110, documents: 100 })
  expect(workFor([parseColumn('Age')], workloadAt(PAID)).cells).toBe(100)
})

test('a free model, no model and no work cost no money, and an unknown price may', () => {
  const workloads = [
    workloadAt(PAID),
    workloadAt(null),
    workloadAt({ input: 0, output: 0 }),
    { ...workloadAt(PAID), terms: null },
  ]
  expect(workloads.map((workload) => costsMoney(workFor([DOSE], workload)))).toEqual([true, true, false, false])
  expect(costsMoney(workFor([], workloadAt(PAID)))).toBe(false)
})

test('a cap below the estimate is told', () => {
  expect([0.05, 5].map((cap) => mayPassCap(workFor([DOSE], workloadAt(PAID, cap)).estimate))).toEqual([true, false])
})
