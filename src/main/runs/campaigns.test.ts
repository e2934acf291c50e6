import { expect, test } from 'vitest'
import { crashCampaign, flakyCampaign } from '@testing/campaigns'
import { makeFolder } from '@testing/workspace'

test('killed at four points, a run resumes to the same report and repeats nothing', { timeout: 120_000 }, async () => {
  expect(await crashCampaign(makeFolder, 1, 1, 4)).toEqual({
    kills: 4,
    differentReports: 0,
    duplicateEvents: 0,
    repeatedCalls: 0,
  })
})

test(
  'with three calls in ten failing, runs end with a report and within their caps',
  { timeout: 120_000 },
  async () => {
    const runs = await flakyCampaign(makeFolder, [1, 2, 3, 4])
    expect(runs.filter(({ citations, shareOfCap }) => citations === 0 || shareOfCap > 1)).toEqual([])
    expect(runs.some(({ failures, shareOfCap }) => failures > 0 && shareOfCap > 0)).toBe(true)
  },
)
