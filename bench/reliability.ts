import { crashCampaign, flakyCampaign, type FlakyRun } from '@testing/campaigns'
import { scratchFolder } from './support/data'
import { noFaults, report } from './support/figures'

// Is a run ever lost, or its cap passed? Both campaigns use the scripted model, and are seeded.

const KILLS = 100
const KILLS_A_RUN = 5
const RUNS = 100
const RUNS_AT_ONCE = 5

// A process that finishes before its last kill leaves the count short, so further runs make it up.
const crashes = await crashCampaign(scratchFolder, 1, KILLS / KILLS_A_RUN + 1, KILLS_A_RUN)
console.table([crashes])

const runs: FlakyRun[] = []
while (runs.length < RUNS) {
  const seeds = Array.from({ length: RUNS_AT_ONCE }, (_, index) => runs.length + index + 1)
  runs.push(...(await flakyCampaign(scratchFolder, seeds)))
}
const count = (test: (run: FlakyRun) => boolean): number => runs.filter(test).length
const flaky = {
  runs: runs.length,
  'failed attempts': runs.reduce((sum, { failures }) => sum + failures, 0),
  'with a cited report': count(({ citations }) => citations > 0),
  partial: count(({ status }) => status === 'partial'),
  capped: count(({ cap }) => cap.costUsd !== null || cap.tokens !== null),
  'over their cap': count(({ shareOfCap }) => shareOfCap > 1),
  'most of a cap used': Number(Math.max(...runs.map(({ shareOfCap }) => shareOfCap)).toFixed(2)),
}
console.table([flaky])

report([
  { measure: 'Kills', value: crashes.kills, target: { of: 'value', least: KILLS } },
  noFaults(
    'Different reports, duplicate events and repeated calls',
    crashes.differentReports + crashes.duplicateEvents + crashes.repeatedCalls,
  ),
  {
    measure: `Cited reports in ${RUNS} runs with 30% of calls failing`,
    value: flaky['with a cited report'],
    target: { of: 'value', least: RUNS },
  },
  noFaults('Runs over their cap', flaky['over their cap']),
])
