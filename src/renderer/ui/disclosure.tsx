import { ChevronRight } from 'lucide-react'
import { Collapsible } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import styles from './disclosure.module.css'

export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }): ReactElement {
  return (
    <Collapsible.Root>
      <Collapsible.Trigger className={styles.trigger}>
        <ChevronRight />
        {summary}
      </Collapsible.Trigger>
      <Collapsible.Content className={styles.content}>{children}</Collapsible.Content>
    </Collapsible.Root>
  )
}
