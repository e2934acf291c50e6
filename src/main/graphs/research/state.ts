import { Annotation, type BaseChannel, type OverwriteValue } from '@langchain/langgraph'
import type { Brief } from '@shared/prompts'
import type { Evidence } from '../../evidence/evidence'

type Channel<Value> = BaseChannel<Value, Value | OverwriteValue<Value>>

function latest<Value>(initial: Value): Channel<Value> {
  return Annotation<Value>({ reducer: (_, next) => next, default: () => initial })
}

function appended<Item>(): Channel<Item[]> {
  return Annotation<Item[]>({ reducer: (all, more) => [...all, ...more], default: () => [] })
}

/** Plans, ranges and counters, never a source's text: the checkpointer rewrites all of it at every step. */
export const ResearchAnnotation = Annotation.Root({
  /** Enough of the user's files to tell a model what it is working with. */
  files: latest({ count: 0, someNames: [] as string[] }),
  clarifyingQuestion: latest<string | null>(null),
  clarification: latest<string | null>(null),
  brief: latest<Brief>({ goal: '', questions: [] }),
  isApproved: latest(false),
  /** One entry for each time that the brief was sent back. */
  feedback: appended<string>(),
  evidence: appended<Evidence>(),
  /** Whatever a fallback stood in for. A run with any ends as `partial`. */
  shortfalls: appended<string>(),
})

export type ResearchState = typeof ResearchAnnotation.State
export type ResearchUpdate = typeof ResearchAnnotation.Update
