import { UserError } from '@shared/errors'
import { isFinished } from '@shared/run-view'
import type { RunKind } from '@shared/tasks'
import { isWithin } from '../is-within'
import { FORGOTTEN } from '../library/file-problems'
import type { Database } from '../store/database'
import type { Run } from '../store/runs'
import { type Source, sourcesOfRun } from '../store/sources'
import { latestReportAmong } from './context/thread-memory'

const INSTEAD: Partial<Record<RunKind, string>> = {
  table:
    'This thread has a table, and no report to refresh. Update the table instead: it fills the cells of new and changed files.',
  audit: 'This thread has an audit, and no report of Footnote’s to refresh. Audit the file again instead.',
  article: 'This thread has an article, and only a research report can be refreshed. Research its topic first.',
}

/** The thread's dropped files are read anew, but for any that the user has had forgotten. Refuses a thread with no report. */
export function filesOfRefresh(
  db: Database,
  earlier: Run[],
  added: string[],
): { inherited: Source[]; files: string[] } {
  if (!latestReportAmong(earlier)) {
    const other = earlier.findLast(({ graph, status }) => isFinished(status) && INSTEAD[graph])
    throw new UserError(
      (other && INSTEAD[other.graph]) ??
        'This thread has no finished report to refresh. Research a question, or resume one, first.',
    )
  }
  const saved = earlier.flatMap(({ id }) => sourcesOfRun(db, id).filter(({ via }) => via === 'dropped'))
  const latest = [...new Map(saved.map((source) => [source.source, source])).values()]
  const files = earlier
    .flatMap(({ input: { files: dropped, task } }) =>
      dropped.filter((path) => task.kind !== 'audit' || path !== task.file),
    )
    .flatMap((path) => {
      const under = latest.filter(({ source }) => isWithin(source, path))
      const wanted = under.filter(({ reason }) => reason !== FORGOTTEN)
      return wanted.length === under.length ? path : wanted.map(({ source }) => source)
    })
  return { inherited: [], files: [...new Set([...files, ...added])] }
}
