import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { DEFAULT_LIMITS } from '@shared/runs/depth'
import { ROUTES, type Task } from '../../agent/assignment'
import { NO_SPEND, plus } from '../../agent/spend'
import { fundRound, leftForResearch } from './budget'

const tasksOn = (routes: Task['route'][]): Task[] => routes.map((route) => ({ route, question: 'q', queries: ['q'] }))

test('a tight budget gives fewer researchers, not thinner ones', () => {
  const limits = { ...DEFAULT_LIMITS.standard, modelCalls: 100, inputTokens: 120_000 }
  const allowancesAfter = (tokens: number, roundsDone: number) =>
    fundRound(tasksOn(Array(8).fill('web')), {
      limits,
      left: leftForResearch(limits, { spent: { calls: 0, tokens } }),
      roundsDone,
      documents: 0,
    }).map(({ allowance }) => allowance.tokens)
  expect(allowancesAfter(0, 0)).toEqual([13_967, 13_967, 13_967, 13_967])
  expect(allowancesAfter(45_000, 1)).toEqual([12_420, 12_420])
  expect(allowancesAfter(61_000, 2)).toEqual([])
  expect(allowancesAfter(0, 3)).toEqual([])
})

test('a round never has more researchers, or more to spend, than there is', async () => {
  const round = fc.record({
    routes: fc.array(fc.constantFrom(...ROUTES), { maxLength: 20 }),
    left: fc.record({ calls: fc.integer({ min: 1, max: 300 }), tokens: fc.integer({ min: 1, max: 500_000 }) }),
    roundsDone: fc.integer({ min: 0, max: 2 }),
    documents: fc.integer({ min: 1, max: 5000 }),
  })
  const limits = DEFAULT_LIMITS.standard
  await fc.assert(
    fc.asyncProperty(round, async ({ routes, ...rest }) => {
      const funded = fundRound(tasksOn(routes), { limits, ...rest })
      const total = funded.map(({ allowance }) => allowance).reduce(plus, NO_SPEND)
      expect(funded.length).toBeLessThanOrEqual(limits.researchers)
      expect(total.calls).toBeLessThanOrEqual(rest.left.calls)
      expect(total.tokens).toBeLessThanOrEqual(rest.left.tokens)
    }),
    { seed: 7, numRuns: 500 },
  )
})
