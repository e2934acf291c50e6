import { Annotation } from '@langchain/langgraph'
import type { ToolError, Turn } from '@shared/ask/kind'
import { appended, latest, OUTCOME } from '../../agent/graph'
import type { AssistantMessage, ToolCall } from '../../models/chat'
import type { Place } from '../../store/library/passages'
import type { ToolResult } from '../../tools/ask-tool'

/** One turn. The conversation is rebuilt from this for each call, so no source's text is ever in a checkpoint. */
export const AskAnnotation = Annotation.Root({
  ...OUTCOME,
  memory: latest<Turn['memory']>({ turns: 0, summary: '' }),
  /** What the model gets to read before its first call. */
  opening: latest<Place[]>([]),
  /** Each reply that called tools. */
  rounds: appended<{ remark: string; calls: ToolCall[]; echo?: AssistantMessage['echo'] }>(),
  /** One for each call of `rounds` that has been dealt with, in order. */
  results: appended<ToolResult>(),
  /** Of the next call. `asked` counts every approval of the turn. */
  approval: latest({ asked: 0, isWanted: false, isGiven: false, mayHaveRun: false }),
  /** On its way to the error node. */
  failure: latest<(ToolError & { advice: string }) | null>(null),
  errors: appended<ToolError>(),
  answer: latest<{ text: string; model: string; truncated: boolean } | null>(null),
  /** Null while the turn goes on. */
  exit: latest<Turn['exit'] | null>(null),
  path: appended<string>(),
})

export type AskState = typeof AskAnnotation.State
export type AskUpdate = typeof AskAnnotation.Update

export function callsOf({ rounds }: Pick<AskState, 'rounds'>): ToolCall[] {
  return rounds.flatMap(({ calls }) => calls)
}

export function nextCallOf(state: Pick<AskState, 'rounds' | 'results'>): ToolCall | undefined {
  return callsOf(state)[state.results.length]
}
