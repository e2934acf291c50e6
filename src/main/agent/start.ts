import { resolve } from 'node:path'
import type { DocumentSource } from '@shared/contract/document-sources'
import { UserError } from '@shared/errors'
import { reachesOut, type Reach } from '@shared/runs/depth'
import type { RunEvent } from '@shared/runs/events'
import type { RunTask } from '@shared/runs/tasks'
import { approvedBriefOf, type RunView } from '@shared/runs/view'
import { isWithin } from '../platform/paths'
import type { Run } from '../store/runs/runs'
import type { Source } from '../store/runs/sources'

/** The runs that a thread already has, oldest first. */
export interface Earlier {
  runs: Run[]
  latestReport: () => { run: Run; view: RunView } | undefined
  latestTable: () => { run: Run; view: RunView } | undefined
  sourcesOf: (run: Run) => Source[]
  viewOf: (run: Run) => RunView
}

export interface Files {
  /** The files and folders dropped on this question. */
  added: string[]
  /** Those that the run snapshots. */
  files: string[]
  /** The snapshots that it takes over instead. */
  inherited: Source[]
}

/** What a run builds on, with the sources that its evidence is in. */
export interface Basis {
  event: Extract<RunEvent, { type: 'based' }>
  sources: Source[]
}

/** How a run begins. */
export interface Start<Task extends RunTask = RunTask> extends Files {
  task: Task
  /** The folders, files and saved pages that it takes from the library. */
  sources: DocumentSource[]
  reach: Reach
  pasted?: string
  basis?: Basis
  /** It may begin with no document and the web off, as any run with a basis may. */
  needsNoSource?: boolean
  /** The refusal, where it cannot do without a model. */
  withoutModel?: string
}

/** The thread's dropped files keep their snapshots, unless they are dropped again or were never read. */
export function filesAfter({ runs, sourcesOf }: Earlier, dropped: string[]): Files {
  const added = [...new Set(dropped.map((path) => resolve(path)))]
  const previous = runs.at(-1)
  if (!previous) return { added, inherited: [], files: added }
  const saved = sourcesOf(previous).filter(({ via }) => via === 'dropped')
  const unread = previous.input.files.filter((path) => !saved.some(({ source }) => isWithin(source, path)))
  return {
    added,
    inherited: saved.filter(({ source }) => !added.some((path) => isWithin(source, path))),
    files: [...new Set([...unread, ...added])],
  }
}

/** The thread's latest report. Of its sources, the run reads anew those that it does not `keep`. */
export function basisInReport(earlier: Earlier, reach: Reach, keep: (source: Source) => boolean = () => true): Basis {
  const latest = earlier.latestReport()
  if (!latest?.view.report)
    throw new UserError('This thread has no finished report to build on. Research the question first.')
  const { run, view } = latest
  const { title, blocks, citations } = latest.view.report
  const question = view.basis?.question ?? view.question
  // A goal that was written off the web may name the user's files, and web queries derive from the goal.
  const goal = reachesOut(reach) && !reachesOut(view.reach) ? question : goalOf(view)
  return {
    event: { type: 'based', question, goal, report: { title, blocks, citations } },
    sources: earlier.sourcesOf(run).filter(keep),
  }
}

function goalOf(view: RunView): string {
  return approvedBriefOf(view)?.goal ?? view.basis?.goal ?? view.question
}
