import { type ReactElement, useState } from 'react'
import type { ThreadSummary } from '@shared/threads'
import { call } from '../bridge/client'
import { useAction } from '../bridge/use-action'
import { Dialog, DialogForm } from '../ui/dialog'
import { Field } from '../ui/field'
import { deleteThread } from './threads-store'

interface ThreadDialogProps {
  thread: ThreadSummary
  onClose: () => void
}

export function RenameDialog({ thread, onClose }: ThreadDialogProps): ReactElement {
  const [title, setTitle] = useState(thread.title)
  const { attempt, error } = useAction()
  const rename = (): void => attempt(() => call('renameThread', { threadId: thread.threadId, title }).then(onClose))
  return (
    <Dialog title="Rename thread" size="small" onClose={onClose}>
      <DialogForm submitLabel="Rename" error={error} onSubmit={rename}>
        <Field label="Title" value={title} onChange={setTitle} />
      </DialogForm>
    </Dialog>
  )
}

export function DeleteDialog({ thread, onClose }: ThreadDialogProps): ReactElement {
  const { attempt, error } = useAction()
  const remove = (): void => attempt(() => deleteThread(thread.threadId).then(onClose))
  return (
    <Dialog title="Delete this thread?" size="small" onClose={onClose}>
      <DialogForm submitLabel="Delete" destructive error={error} onSubmit={remove}>
        <p>“{thread.title}” and its reports will be deleted for good. Your own files are not touched.</p>
      </DialogForm>
    </Dialog>
  )
}
