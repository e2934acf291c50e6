import { expect, test } from 'vitest'
import { EMPTY_RUN } from '../runs/view'
import { describeCap, describeEstimate, describeMetrics } from './model-words'

const withModel = { seconds: 119.7, modelCalls: 14, inputTokens: 60_000, outputTokens: 1_200 }
const cap = { costUsd: null, tokens: null }

test('a run without a model mentions no tokens or cost', () => {
  expect(describeMetrics(EMPTY_RUN.metrics)).toBe('No model calls · under 1 s')
})

test.each([
  [null, 'cost unknown'],
  [0, '$0'],
  [0.0000412, '$0.000041'],
  [0.004, '$0.004'],
  [0.0912, '$0.09'],
  [1200.5, '$1,200.50'],
])('a cost of %s reads as "%s"', (costUsd, words) => {
  expect(describeMetrics({ ...withModel, costUsd })).toBe(`14 calls · 61,200 tokens · ${words} · 2 min 0 s`)
})

test('an estimate is rounded, and equal ends are said once', () => {
  expect(describeEstimate({ tokens: [20_400, 131_000], costUsd: [0.031, 0.21], cap })).toBe(
    'About 20,000–130,000 tokens · $0.03–$0.21',
  )
  expect(describeEstimate({ tokens: [9_000, 9_010], costUsd: null, cap })).toBe('About 9,000 tokens · cost unknown')
})

test('a cap is never rounded', () => {
  expect(describeCap(cap)).toBe('No cap')
  expect(describeCap({ costUsd: 0.015, tokens: 50_500 })).toBe('Capped at $0.015 and 50,500 tokens')
})
