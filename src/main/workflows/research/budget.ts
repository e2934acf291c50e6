import type { Limits } from '@shared/runs/depth'
import type { Task } from '../../agent/assignment'
import { capOf, howMany, leftInAll, minus, plus, times, type Account, type Spend } from '../../agent/spend'

/** The rest is kept for writing and checking. */
export const RESEARCH_SHARE = 0.6
/** A researcher with less could not read, search again and conclude. So there are fewer researchers instead. */
const SMALLEST_RESEARCHER: Spend = { calls: 4, tokens: 10_000 }
const LARGEST_RESEARCHER_TOKENS = 80_000
/** A gap search reads once and concludes. */
const SMALLEST_GAP_SEARCH: Spend = { calls: 2, tokens: 4_000 }
const MOST_GAP_SEARCHES = 2
const TOKENS_A_DOCUMENT = 1_000
/** A round takes this much more than an even share of what is left, since research usually ends before its last. */
const EARLY_ROUND_FACTOR = 2.4

export function leftForResearch(limits: Limits, { spent }: Account): Spend {
  return minus(times(capOf(limits), RESEARCH_SHARE), spent)
}

/** How many researchers the next round can have. The first always has one. */
export function slotsInRound(limits: Limits, left: Spend, roundsDone: number): number {
  if (roundsDone >= limits.rounds) return 0
  return Math.max(roundsDone === 0 ? 1 : 0, Math.min(limits.researchers, howMany(left, SMALLEST_RESEARCHER)))
}

interface Round {
  limits: Limits
  left: Spend
  roundsDone: number
  documents: number
  /** For the documents that are to be read whole. */
  tokensToRead?: number
}

/** The tasks that the round can pay for, each with its allowance. Together these never pass `left`. */
export function fundRound(
  tasks: Task[],
  { limits, left, roundsDone, documents, tokensToRead = 0 }: Round,
): (Task & { allowance: Spend })[] {
  const visit = tasks.find(({ route }) => route === 'each-document')
  // Visiting every document comes first: the question cannot be answered without it.
  const visitTokens = visit ? Math.max(SMALLEST_RESEARCHER.tokens, documents * TOKENS_A_DOCUMENT, tokensToRead) : 0
  const forVisit = times(left, Math.min(1, visitTokens / Math.max(1, left.tokens)))
  const rest = minus(left, forVisit)
  const slots = visit
    ? Math.min(limits.researchers - 1, howMany(rest, SMALLEST_RESEARCHER))
    : slotsInRound(limits, left, roundsDone)
  const others = tasks.filter(({ route }) => route !== 'each-document').slice(0, slots)

  const share = Math.min(1, EARLY_ROUND_FACTOR / (limits.rounds - roundsDone))
  const even = times(rest, 1 / Math.max(1, others.length))
  const fair = (key: keyof Spend): number =>
    Math.min(even[key], Math.max(SMALLEST_RESEARCHER[key], Math.floor(even[key] * share)))
  const allowance = { calls: fair('calls'), tokens: Math.min(LARGEST_RESEARCHER_TOKENS, fair('tokens')) }
  return [...(visit ? [{ ...visit, allowance: forVisit }] : []), ...others.map((task) => ({ ...task, allowance }))]
}

/**
 * What the critic may use while the claims are being checked, given about what its prompt will take. The check matters
 * more, so where little is left this is null, and the critic gets what the check leaves.
 */
export function fundEarlyReview(left: Spend, promptTokens: number): Spend | null {
  const { calls, tokens } = times(left, 0.25)
  return calls >= 4 && tokens >= promptTokens ? { calls: 2, tokens } : null
}

/** What a gap search may use, with enough kept for the revision that follows it. */
export function leftForGaps(limits: Limits, state: Account & { draftCost: Spend }): Spend {
  // A revision's prompt also holds the draft, but its unchanged sentences are not judged again.
  return minus(leftInAll(limits, state), plus(times(state.draftCost, 1.15), { calls: 2, tokens: 0 }))
}

/** A revision needs less than that, since its prompts are fitted to what is left. */
export function canRevise(limits: Limits, state: Account & { draftCost: Spend }): boolean {
  const { calls, tokens } = minus(leftInAll(limits, state), times(state.draftCost, 0.7))
  return calls >= 2 && tokens >= 0
}

export function fundGapSearch(tasks: Task[], left: Spend): (Task & { allowance: Spend })[] {
  const funded = tasks.slice(0, gapSlots(left))
  const { calls, tokens } = times(left, 1 / Math.max(1, funded.length))
  return funded.map((task) => ({
    ...task,
    allowance: { calls, tokens: Math.min(tokens, LARGEST_RESEARCHER_TOKENS / 2) },
  }))
}

export function gapSlots(left: Spend): number {
  return Math.min(MOST_GAP_SEARCHES, howMany(left, SMALLEST_GAP_SEARCH))
}
