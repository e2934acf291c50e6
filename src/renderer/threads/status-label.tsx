import { Check, CircleAlert, CircleDashed, CirclePause, CircleStop, MessageCircleQuestion } from 'lucide-react'
import type { ComponentType, ReactElement } from 'react'
import { describeStatus, type ThreadStanding } from '@shared/contract/threads'
import type { RunStatus } from '@shared/runs/events'
import { Spinner } from '../ui/spinner'
import styles from './status-label.module.css'

const ICONS: Record<RunStatus, ComponentType> = {
  running: Spinner,
  waiting: MessageCircleQuestion,
  interrupted: CirclePause,
  cancelled: CircleStop,
  failed: CircleAlert,
  completed: Check,
  partial: CircleDashed,
}

export function StatusLabel({ kind, status, isPaused }: ThreadStanding): ReactElement {
  const Icon = ICONS[status]
  return (
    <span className={styles.status} data-status={status}>
      <Icon />
      {describeStatus({ kind, status, isPaused })}
    </span>
  )
}
