import type { ComponentProps, ReactElement } from 'react'
import { useAction } from '../bridge/hooks'
import { Dialog, DialogForm } from './dialog'

interface ActionDialogProps extends ComponentProps<typeof Dialog> {
  submitLabel: string
  /** Replaces the label while a slow action runs. */
  busyLabel?: string
  destructive?: boolean
  /** The dialog closes once this succeeds, and otherwise shows why it failed. */
  action: () => Promise<unknown>
}

/** A form with one action. */
export function ActionDialog({
  title,
  size,
  submitLabel,
  busyLabel = submitLabel,
  action,
  onClose,
  ...form
}: ActionDialogProps): ReactElement {
  const { attempt, busy, error } = useAction()
  return (
    <Dialog title={title} size={size} onClose={onClose}>
      <DialogForm
        {...form}
        submitLabel={busy ? busyLabel : submitLabel}
        error={error}
        onSubmit={() => attempt(() => action().then(onClose))}
      />
    </Dialog>
  )
}
