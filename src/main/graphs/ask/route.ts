import { nextCallOf, type AskState } from '../../workflows/ask/state'

type Node = 'agent' | 'tools' | 'approve' | 'toolError' | 'conclude' | 'deliver'

/** Every route of a turn. */
export function nextNode(state: AskState): Node {
  if (state.failure) return 'toolError'
  if (nextCallOf(state)) return state.approval.isWanted ? 'approve' : 'tools'
  if (state.exit === null) return 'agent'
  return state.exit === 'answered' || state.exit === 'no-model' ? 'deliver' : 'conclude'
}
