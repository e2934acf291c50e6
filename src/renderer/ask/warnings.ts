import { countOf } from '@shared/format/words'
import type { RunView } from '@shared/runs/view'

const MAX_NAMED = 3

/** What an answer went without. It has no list of sources, so a file added with its question is accounted for here. */
export function warningsOf({ report, files }: Pick<RunView, 'report' | 'files'>): string[] {
  if (report === null) return []
  const isAdded = (source: string): boolean =>
    files.some((path) => source.startsWith(path) && /^$|^[/\\]/.test(source.slice(path.length)))
  const unread = report.coverage.filter(({ state, source }) => state === 'unreadable' && isAdded(source))
  const others = unread.length - MAX_NAMED
  return [
    ...report.notes,
    ...unread.slice(0, MAX_NAMED).map(({ name, reason }) => `${name} could not be read. ${reason ?? ''}`.trim()),
    ...(others > 0 ? [`${countOf(others, 'other file')} could not be read either.`] : []),
  ]
}
