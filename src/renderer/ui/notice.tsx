import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import styles from './notice.module.css'

type Tone = 'info' | 'success' | 'warning' | 'error'

const ICONS: Record<Tone, LucideIcon> = { info: Info, success: CircleCheck, warning: TriangleAlert, error: CircleAlert }
const ROLES: Partial<Record<Tone, string>> = { success: 'status', error: 'alert' }

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }): ReactElement {
  const Icon = ICONS[tone]
  return (
    <div className={styles.notice} data-tone={tone} role={ROLES[tone] ?? 'note'}>
      <Icon />
      <div>{children}</div>
    </div>
  )
}

export function ErrorNotice({ message }: { message: string | null }): ReactElement | null {
  return message === null ? null : <Notice tone="error">{message}</Notice>
}
