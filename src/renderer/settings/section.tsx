import type { ReactElement, ReactNode } from 'react'
import styles from './settings.module.css'

interface SectionProps {
  title: string
  lead: string
  /** Stands beside the title. */
  control?: ReactNode
  children?: ReactNode
}

export function Section({ title, lead, control, children }: SectionProps): ReactElement {
  return (
    <section className={styles.section}>
      <header>
        <div>
          <h3>{title}</h3>
          <p>{lead}</p>
        </div>
        {control}
      </header>
      {children}
    </section>
  )
}
