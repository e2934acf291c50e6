import { X } from 'lucide-react'
import { Fragment, type ReactElement, type ReactNode } from 'react'
import type { Output } from '@shared/ipc'
import type { LibraryFile } from '@shared/library'
import { countOf, shorten } from '@shared/words'
import { call } from '../bridge/client'
import { useAction } from '../bridge/use-action'
import { closeSource } from '../source/source-store'
import { openThread } from '../threads/threads-store'
import { baseNameOf } from '../ui/base-name'
import { IconButton } from '../ui/button'
import { Dialog, DialogForm } from '../ui/dialog'
import { LinkButton } from '../ui/link-button'
import { Notice } from '../ui/notice'
import styles from './library-page.module.css'

const MAX_THREADS_NAMED = 5

type Keepers = Output<'forgetFile'>

export interface Removal extends Keepers {
  name: string
}

interface RemovalProps {
  onRemoved: (removal: Removal) => void
  onClose: () => void
}

export function RemoveFolderDialog({ folder, ...props }: RemovalProps & { folder: string }): ReactElement {
  const name = baseNameOf(folder)
  const remove = (): Promise<Keepers> => call('removeFolder', { folder })
  return (
    <Confirmation title="Remove this folder from the library?" verb="Remove" name={name} remove={remove} {...props}>
      Footnote stops watching “{name}” and deletes the text that it saved from it. The files themselves are not touched.
    </Confirmation>
  )
}

export function ForgetDialog({ file: { path, name }, ...props }: RemovalProps & { file: LibraryFile }): ReactElement {
  const forget = (): Promise<Keepers> => call('forgetFile', { path })
  return (
    <Confirmation title="Forget this file?" verb="Forget" name={name} remove={forget} {...props}>
      Footnote deletes the text that it saved from “{name}”, and leaves it out of research until you restore it. The
      file itself is not touched.
    </Confirmation>
  )
}

interface ConfirmationProps extends RemovalProps {
  title: string
  verb: string
  name: string
  remove: () => Promise<Keepers>
  children: ReactNode
}

function Confirmation({ title, verb, name, remove, onRemoved, onClose, children }: ConfirmationProps): ReactElement {
  const { attempt, error } = useAction()

  async function confirm(): Promise<void> {
    const { keptBy } = await remove()
    closeSource()
    onRemoved({ name, keptBy })
    onClose()
  }

  return (
    <Dialog title={title} size="small" onClose={onClose}>
      <DialogForm submitLabel={verb} destructive error={error} onSubmit={() => attempt(confirm)}>
        <p>{children}</p>
        <p className={styles.prose}>A thread that cites it keeps its own copy, so that its citations still open.</p>
      </DialogForm>
    </Dialog>
  )
}

export function RemovalNotice({ removal, onDismiss }: { removal: Removal; onDismiss: () => void }): ReactElement {
  const { name, keptBy } = removal
  const unnamed = keptBy.length - MAX_THREADS_NAMED
  return (
    <Notice tone="success" actions={<IconButton icon={X} label="Dismiss" onClick={onDismiss} />}>
      The text of “{name}” is out of the library.{' '}
      {keptBy.length > 0 &&
        `${countOf(keptBy.length, 'thread cites it and keeps', 'threads cite it and keep')} a copy until deleted: `}
      {keptBy.slice(0, MAX_THREADS_NAMED).map(({ threadId, title }, index) => (
        <Fragment key={threadId}>
          {index > 0 && ', '}
          <LinkButton onClick={() => openThread(threadId)}>{shorten(title, 50)}</LinkButton>
        </Fragment>
      ))}
      {unnamed > 0 && ` and ${countOf(unnamed, 'other')}`}
    </Notice>
  )
}
