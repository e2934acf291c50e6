import { Check, CloudOff, Diff, FileX, type LucideIcon, Plus, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { type ChangeKind, type ChangeMark, describeMark } from '@shared/refresh/change'
import styles from './change-label.module.css'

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
