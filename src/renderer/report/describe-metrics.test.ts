import { expect, test } from 'vitest'
import { EMPTY_RUN } from '@shared/run-view'
import { describeMetrics } from './describe-metrics'

const withModel = { seconds: 119.7, modelCalls: 4, inputTokens: 12_300, outputTokens: 800 }

test('a run without a model mentions no tokens or cost', () => {
  expect(describeMetrics(EMPTY_RUN.metrics)).toBe('Researched in under a second · no model calls')
})

test.each([
  [null, 'cost unknown'],
  [0.004, 'under $0.01'],
  [1.5, '$1.50'],
])('a cost of %s reads as "%s"', (costUsd, words) => {
  expect(describeMetrics({ ...withModel, costUsd })).toBe(
    `Researched in 2 min 0 s · 4 model calls · 12,300 tokens in, 800 out · ${words}`,
  )
})
