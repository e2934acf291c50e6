import { Tooltip as Primitive } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import styles from './tooltip.module.css'

const PATIENT_DELAY_MS = 900

interface TooltipProps {
  content: ReactNode
  /** For running text, where a pointer often rests without asking for anything. */
  patient?: boolean
  children: ReactElement
}

/** Shown on hover and on focus. */
export function Tooltip({ content, patient, children }: TooltipProps): ReactElement {
  return (
    <Primitive.Root delayDuration={patient ? PATIENT_DELAY_MS : undefined} disableHoverableContent={patient}>
      <Primitive.Trigger asChild>{children}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content className={styles.tooltip} sideOffset={6} collisionPadding={8}>
          {content}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  )
}
