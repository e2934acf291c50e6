import { Dialog as Primitive } from 'radix-ui'
import { type FormEvent, type ReactElement, type ReactNode, useState } from 'react'
import { Button } from './button'
import styles from './dialog.module.css'
import { ErrorNotice } from './notice'

interface DialogProps {
  title: string
  size: 'small' | 'medium' | 'large' | 'full'
  onClose: () => void
  children: ReactNode
}

/** Open for as long as it is mounted. */
export function Dialog({ title, size, onClose, children }: DialogProps): ReactElement {
  const [opener] = useState(document.activeElement)
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className={styles.scrim} />
        <Primitive.Content
          className={styles.dialog}
          data-size={size}
          aria-describedby={undefined}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
        >
          <Primitive.Title className={styles.title}>{title}</Primitive.Title>
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  )
}

interface DialogFormProps {
  submitLabel: string
  destructive?: boolean
  /** A further action, at the other end of the footer. */
  aside?: ReactNode
  error: string | null
  onSubmit: () => void
  /** For a form that keeps what was typed when it is closed in any other way. */
  onDiscard?: () => void
  children: ReactNode
}

export function DialogForm({
  submitLabel,
  destructive,
  aside,
  error,
  onSubmit,
  onDiscard,
  children,
}: DialogFormProps): ReactElement {
  function submit(event: FormEvent): void {
    event.preventDefault()
    onSubmit()
  }

  return (
    <form className={styles.form} noValidate onSubmit={submit}>
      <div className={styles.body}>{children}</div>
      <footer className={styles.footer}>
        <ErrorNotice message={error} />
        <div className={styles.buttons}>
          {aside && <div className={styles.aside}>{aside}</div>}
          <Primitive.Close asChild>
            <Button onClick={onDiscard}>{onDiscard ? 'Discard changes' : 'Cancel'}</Button>
          </Primitive.Close>
          <Button type="submit" variant={destructive ? 'danger' : 'primary'}>
            {submitLabel}
          </Button>
        </div>
      </footer>
    </form>
  )
}
