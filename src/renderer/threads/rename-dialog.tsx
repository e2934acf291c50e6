import { useState, type ReactElement } from 'react'
import type { ThreadSummary } from '@shared/contract/threads'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { Dialog, DialogForm } from '../ui/dialog'
import { Field } from '../ui/field'
import { askToRename } from './thread-actions'

const close = (): void => askToRename(null)

export function RenameDialog({ thread }: { thread: ThreadSummary }): ReactElement {
  const [title, setTitle] = useState(thread.title)
  const { attempt, error } = useAction()
  const rename = (): void => attempt(() => call('renameThread', { threadId: thread.threadId, title }).then(close))
  return (
    <Dialog title="Rename thread" size="small" onClose={close}>
      <DialogForm submitLabel="Rename" error={error} onSubmit={rename}>
        <Field label="Title" value={title} onChange={setTitle} />
      </DialogForm>
    </Dialog>
  )
}
