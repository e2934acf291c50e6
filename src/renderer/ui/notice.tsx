import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import styles from './notice.module.css'

type Tone = 'info' | 'success' | 'warning' | 'error'

const ICONS: Record<Tone, LucideIcon> = { info: Info, success: CircleCheck, warning: TriangleAlert, error: CircleAlert }
const ROLES: Partial<Record<Tone, string>> = { success: 'status', error: 'alert' }

interface NoticeProps {
  tone: Tone
  /** Buttons, at the far end. */
  actions?: ReactNode
  children: ReactNode
}

export function Notice({ tone, actions, children }: NoticeProps): ReactElement {
  const Icon = ICONS[tone]
  return (
    <div className={styles.notice} data-tone={tone} role={ROLES[tone] ?? 'note'}>
      <Icon />
      <div>{children}</div>
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  )
}

export function ErrorNotice({ message }: { message: string | null }): ReactElement | null {
  return message === null ? null : <Notice tone="error">{message}</Notice>
}
