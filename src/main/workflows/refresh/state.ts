import { Annotation } from '@langchain/langgraph'
import type { SourceChange } from '@shared/refresh/schema'
import type { Draft } from '@shared/report/schema'
import type { Lineage, RunContext } from '../../agent/context'
import { latest, OUTCOME } from '../../agent/graph'
import type { Fetched } from '../../tools/web-sources'

/** What has become of a source that the earlier version cites. */
export interface SourceStatus extends SourceChange {
  /** The copy that it cites, and the one to compare that with. */
  was: string
  now: string | null
}

/** Ids and counters only. The claims are compared in one step, whose calls the journal keeps. */
export const RefreshAnnotation = Annotation.Root({
  ...OUTCOME,
  /** By the address that the earlier version knew. */
  pages: latest<Record<string, Fetched>>({}),
  statuses: latest<SourceStatus[]>([]),
})

export type RefreshState = typeof RefreshAnnotation.State
export type RefreshUpdate = typeof RefreshAnnotation.Update

export interface EarlierVersion extends Lineage {
  /** With the user's edits, as it was when the refresh began. */
  report: Draft
  /** What it set out to answer. */
  questions: string[]
}

export function earlierVersionOf(run: RunContext): EarlierVersion {
  const [{ basis }, lineage] = [run.view(), run.thread.lineage()]
  if (!basis || !lineage) throw new Error('This run has no report to refresh.')
  return { ...lineage, report: basis.report, questions: [...new Set([basis.question, ...lineage.questions])] }
}
