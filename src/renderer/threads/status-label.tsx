import { Check, CircleAlert, CircleDashed, CirclePause, CircleStop, MessageCircleQuestion } from 'lucide-react'
import type { ComponentType, ReactElement } from 'react'
import type { RunStatus } from '@shared/events'
import { Spinner } from '../ui/spinner'
import styles from './status-label.module.css'

const STATUSES: Record<RunStatus, { icon: ComponentType; words: string }> = {
  running: { icon: Spinner, words: 'Researching' },
  waiting: { icon: MessageCircleQuestion, words: 'Needs you' },
  interrupted: { icon: CirclePause, words: 'Interrupted' },
  cancelled: { icon: CircleStop, words: 'Stopped' },
  failed: { icon: CircleAlert, words: 'Failed' },
  completed: { icon: Check, words: 'Done' },
  partial: { icon: CircleDashed, words: 'Done, with gaps' },
}

export function StatusLabel({ status }: { status: RunStatus }): ReactElement {
  const { icon: Icon, words } = STATUSES[status]
  return (
    <span className={styles.status} data-status={status}>
      <Icon />
      {words}
    </span>
  )
}
