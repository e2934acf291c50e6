import type { ReactElement } from 'react'
import { later } from '../app/later'
import type { Presentation } from '../report/presentation'

const Changes = later(async () => (await import('./changes')).Changes)

export const refreshPresentation: Partial<Presentation> = {
  tabs({ runId, view: { refresh, report } }) {
    if (refresh === null) return []
    const count = refresh.changes.length
    const panel = (): ReactElement => <Changes runId={runId} refresh={refresh} notes={report?.notes ?? []} />
    return [{ value: 'changes', label: 'Changes', count, panel, opensFirst: count > 0 }]
  },
}
