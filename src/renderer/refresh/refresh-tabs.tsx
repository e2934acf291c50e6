import type { RunView } from '@shared/run-view'
import { later } from '../app/later'
import type { ExtraTab } from '../report/toolbar'

const Changes = later(async () => (await import('./changes')).Changes)

/** What a refreshed report has beside its text and its sources. */
export function refreshTabsOf(runId: string, { refresh, report }: RunView): ExtraTab[] {
  if (refresh === null) return []
  const panel = <Changes runId={runId} refresh={refresh} notes={report?.notes ?? []} />
  return [{ value: 'changes', label: 'Changes', count: refresh.changes.length, panel }]
}
