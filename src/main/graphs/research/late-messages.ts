import type { RunContext } from '../../agent/context'
import { capOf, leftInAll, minus, times } from '../../agent/spend'
import { RESEARCH_SHARE } from '../../workflows/research/budget'
import type { ResearchState } from '../../workflows/research/state'
import { steeringIn } from '../inbox'

/**
 * For a run that is about to deliver: the update that sends it back to work, if the user has said something that its
 * latest draft has not seen. Each message does so once. Null means deliver.
 */
export function takeLateMessages(
  state: ResearchState,
  run: RunContext,
): Pick<ResearchState, 'steering' | 'lateMessagesTaken' | 'spent'> | null {
  const view = run.view()
  const steering = steeringIn(view)
  const seen = Math.max(state.drafts.at(-1)?.messagesSeen ?? state.steering.length, state.lateMessagesTaken)
  if (view.report !== null || steering.length <= seen) return null
  // The user has asked for more, so the depth's share for writing is made whole again. The cap holds regardless.
  const spare = minus(leftInAll(run.limits, state), times(capOf(run.limits), 1 - RESEARCH_SHARE))
  const spent = { calls: Math.min(0, spare.calls), tokens: Math.min(0, spare.tokens) }
  return { steering, lateMessagesTaken: steering.length, spent }
}
