import { ChevronRight } from 'lucide-react'
import { Collapsible } from 'radix-ui'
import { type ReactElement, type ReactNode, useState } from 'react'
import styles from './disclosure.module.css'

interface DisclosureProps {
  summary: ReactNode
  /** The part of the contents that stays in sight. */
  whileClosed?: ReactNode
  onOpen?: () => void
  children: ReactNode
}

export function Disclosure({ summary, whileClosed, onOpen, children }: DisclosureProps): ReactElement {
  const [open, setOpen] = useState(false)
  return (
    <Collapsible.Root open={open} onOpenChange={setOpen}>
      <Collapsible.Trigger className={styles.trigger} onClick={open ? undefined : onOpen}>
        <ChevronRight />
        {summary}
      </Collapsible.Trigger>
      <Collapsible.Content className={styles.content}>{children}</Collapsible.Content>
      {!open && whileClosed && <div className={styles.content}>{whileClosed}</div>}
    </Collapsible.Root>
  )
}
