import { CircleAlert, Info, type LucideIcon, TriangleAlert } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import styles from './notice.module.css'

type Tone = 'info' | 'warning' | 'error'

const ICONS: Record<Tone, LucideIcon> = { info: Info, warning: TriangleAlert, error: CircleAlert }

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }): ReactElement {
  const Icon = ICONS[tone]
  return (
    <div className={styles.notice} data-tone={tone} role={tone === 'error' ? 'alert' : 'note'}>
      <Icon />
      <div>{children}</div>
    </div>
  )
}

export function ErrorNotice({ message }: { message: string | null }): ReactElement | null {
  return message === null ? null : <Notice tone="error">{message}</Notice>
}
