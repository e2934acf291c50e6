import { Check, CloudOff, Diff, FileX, Plus, X, type LucideIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import { describeMark, type ChangeKind, type ChangeMark } from '@shared/refresh/change'
import { later } from '../app/later'
import { areChangesSeen } from '../conversation/places-store'
import type { Presentation } from '../report/presentation'
import styles from './change-label.module.css'

const Changes = later(async () => (await import('./changes')).Changes)

export const refreshPresentation: Partial<Presentation> = {
  tabs({ runId, view: { refresh, report } }) {
    if (refresh === null) return []
    const count = refresh.changes.length
    const panel = (): ReactElement => <Changes runId={runId} refresh={refresh} notes={report?.notes ?? []} />
    return [{ value: 'changes', label: 'Changes', count, panel, opensFirst: count > 0 && !areChangesSeen(runId) }]
  },
}

const ICONS: Record<ChangeKind, LucideIcon> = {
  contradicted: X,
  changed: Diff,
  gone: FileX,
  new: Plus,
  unreached: CloudOff,
  holds: Check,
}

export function ChangeLabel({ mark }: { mark: Omit<ChangeMark, 'index'> }): ReactElement {
  const { kind } = mark
  const Icon = ICONS[kind]
  return (
    <span className={styles.label} data-change={kind}>
      <Icon aria-hidden />
      {describeMark(mark)}
    </span>
  )
}
