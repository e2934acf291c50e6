import { countOf } from '@shared/format/words'
import type { Spend } from '../../agent/spend'
import type { DraftRecord } from '../../workflows/research/state'

export const OUT_OF_BUDGET = 'Accepted, since the budget allows no revision'

export interface Standing {
  /** One for each draft so far. Null where the critic failed. */
  scores: (number | null)[]
  acceptScore: number
  revisions: number
  /** What would remain after another draft. */
  spare: Spend
  isHurried: boolean
}

/** Why there will be no further draft, or null if there should be one. The critic's own verdict is only advice. */
export function reasonToAccept({ scores, acceptScore, revisions, spare, isHurried }: Standing): string | null {
  const [latest, previous] = [scores.at(-1) ?? null, scores.at(-2) ?? null]
  if (latest === null) return 'Accepted without a score'
  if (latest >= acceptScore) return 'Accepted'
  if (previous !== null && latest <= previous) return 'The revision did not improve on the draft before, which is kept'
  if (scores.length > revisions) return `Accepted at the limit of ${countOf(revisions, 'revision')}`
  if (isHurried) return 'Accepted, since you asked for the report now'
  return spare.calls < 0 || spare.tokens < 0 ? OUT_OF_BUDGET : null
}

/** A draft from before the user's latest message answers another request, so its score no longer counts. */
export function scoresOf(drafts: DraftRecord[]): (number | null)[] {
  return drafts.map(({ score, messagesSeen = 0 }) => (messagesSeen < (drafts.at(-1)?.messagesSeen ?? 0) ? null : score))
}

/**
 * The index of the highest score, and of equals the earliest. A last draft that the critic failed to score is accepted,
 * unless code can see that it is worse.
 */
export function bestDraft(drafts: DraftRecord[]): number {
  const counted = scoresOf(drafts)
  if (counted.every((score) => score === null)) return drafts.length - 1
  const scores = counted.map((score) => score ?? -1)
  const index = scores.indexOf(Math.max(...scores))
  const [best, last] = [drafts[index], drafts.at(-1)]
  const isNoWorse =
    best && last?.score === null && last.doubts <= best.doubts && last.shortfalls.length <= best.shortfalls.length
  return isNoWorse ? drafts.length - 1 : index
}
