import type { Report } from '@shared/report'
import { later } from '../app/later'
import type { ExtraTab } from '../report/toolbar'

const ReferenceList = later(async () => (await import('./reference-list')).ReferenceList)

/** What an audit has beside its text and its sources. `onWalk` is given a reference's place in the list. */
export function auditTabsOf(report: Report | null, onWalk: (reference: number) => void): ExtraTab[] {
  const count = report?.audit?.references.length ?? 0
  if (!report || count === 0) return []
  return [{ value: 'references', label: 'References', count, panel: <ReferenceList report={report} onWalk={onWalk} /> }]
}
