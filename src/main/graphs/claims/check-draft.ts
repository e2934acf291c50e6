import { countOf } from '@shared/format/words'
import { sentencesOf, VERDICTS } from '@shared/report/reading'
import type { RunContext } from '../../agent/context'
import type { Spend } from '../../agent/spend'
import { checkClaims } from '../../claims/check'
import type { Manuscript } from '../../claims/draft/manuscript'

export interface Checking {
  /** Of the checker's branch. */
  path: string
  premises: string[]
  /** A draft whose verdicts still hold for the sentences that have not changed. */
  earlier: Manuscript | null
  allowance: Spend
}

/** The claim check as a step of a run. */
export async function checkDraft(
  written: Manuscript,
  { path, premises, earlier, allowance }: Checking,
  run: RunContext,
): Promise<{ manuscript: Manuscript; spent: Spend; shortfall: string | false }> {
  const branch = run.branch(path, { agent: 'checker', allowance, isDispensable: true })
  const step = branch.step('check', 'Checking each sentence against its sources')
  const { manuscript, repaired, problem } = await checkClaims(branch, written, premises, earlier)

  const verdicts = sentencesOf(manuscript.blocks).flatMap(({ verdict }) => verdict ?? [])
  const counts = [...Map.groupBy(verdicts, (verdict) => VERDICTS[verdict].label)].map(
    ([label, all]) => `${all.length} ${label}`,
  )
  step.done(
    `Checked ${countOf(verdicts.length, 'sentence')}`,
    [...counts, ...(repaired > 0 ? [`${repaired} repaired`] : [])].join(' · '),
  )
  const unchecked = verdicts.filter((verdict) => verdict === 'unchecked').length
  const shortfall = `The model left ${countOf(unchecked, 'sentence')} unchecked: ${problem ?? 'it gave no verdict'}.`
  return { manuscript, spent: branch.spent(), shortfall: unchecked > 0 && shortfall }
}
