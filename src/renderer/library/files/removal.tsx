import { X } from 'lucide-react'
import { Fragment, type ReactElement, type ReactNode } from 'react'
import { locationOf } from '@shared/contract/document-sources'
import type { Output } from '@shared/contract/ipc'
import type { LibraryFile } from '@shared/contract/library'
import { baseNameOf, countOf, shorten } from '@shared/format/words'
import { call } from '../../bridge/client'
import { changeUnsent, unsentOf } from '../../composer/unsent-store'
import { useProjects } from '../../projects/projects-store'
import { closeSource } from '../../source/source-store'
import { openThread } from '../../threads/threads-store'
import { ActionDialog } from '../../ui/action-dialog'
import { IconButton, LinkButton } from '../../ui/button'
import { Notice } from '../../ui/notice'

const MAX_THREADS_NAMED = 5
const LIST = new Intl.ListFormat('en-GB')

type Keepers = Output<'forgetFile'>

export interface Removal extends Keepers {
  name: string
}

interface RemovalProps {
  onRemoved: (removal: Removal) => void
  onClose: () => void
}

export function RemoveFolderDialog({
  folder,
  folders,
  ...props
}: RemovalProps & { folder: string; folders: string[] }): ReactElement {
  const name = baseNameOf(folder)
  const quoted = (paths: string[]): string => LIST.format(paths.map((path) => `“${baseNameOf(path)}”`))
  const around = folders.filter((other) => liesInside(folder, other))
  const within = folders.filter((other) => liesInside(other, folder))
  const isRemoved = (path: string): boolean => path === folder || liesInside(path, folder)
  const losers = useProjects((state) => state.projects).filter(({ sources }) => sources.map(locationOf).some(isRemoved))

  async function remove(): Promise<Keepers> {
    const removed = await call('removeFolder', { folder })
    // A question that was begun on it would add it again.
    if ([folder, ...within].includes(unsentOf(null).folder ?? '')) changeUnsent(null, { folder: null, picked: null })
    return removed
  }

  return (
    <Confirmation title="Remove this folder from the library?" verb="Remove" name={name} remove={remove} {...props}>
      Footnote stops watching “{name}” and deletes the text that it saved from it.
      {around.length > 0 && ` It lies inside ${quoted(around)}, where its files are left out too.`}
      {within.length > 0 && ` That also removes ${quoted(within)}, inside it.`}
      {losers.length > 0 &&
        ` It is taken out of ${losers.length > 1 ? 'the projects' : 'the project'} ${LIST.format(losers.map((project) => `“${project.name}”`))}.`}{' '}
      The files themselves are not touched.
    </Confirmation>
  )
}

function liesInside(path: string, folder: string): boolean {
  const stem = folder.replace(/[\\/]$/, '')
  return path !== folder && ['/', '\\'].some((separator) => path.startsWith(stem + separator))
}

export function ForgetDialog({ file: { path, name }, ...props }: RemovalProps & { file: LibraryFile }): ReactElement {
  const forget = (): Promise<Keepers> => call('forgetFile', { path })
  return (
    <Confirmation title="Forget this file?" verb="Forget" name={name} remove={forget} {...props}>
      Footnote deletes the text that it saved from “{name}”, and leaves it out of research until you restore it, even if
      it is moved or copied. The file itself is not touched.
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
  async function confirm(): Promise<void> {
    const removed = await remove()
    closeSource()
    onRemoved({ name, ...removed })
  }

  return (
    <ActionDialog title={title} size="small" submitLabel={verb} destructive action={confirm} onClose={onClose}>
      <p>{children}</p>
      <p>
        A thread or a note that cites it keeps its own copy, so that its citations still open, and shows it to no model.
      </p>
    </ActionDialog>
  )
}

export function RemovalNotice({ removal, onDismiss }: { removal: Removal; onDismiss: () => void }): ReactElement {
  const { name, keptBy, keptByNotes, copies, setAside } = removal
  const unnamed = keptBy.length - MAX_THREADS_NAMED
  return (
    <Notice tone="success" actions={<IconButton icon={X} label="Dismiss" onClick={onDismiss} />}>
      The text of “{name}” is out of the library.{' '}
      {copies.length > 0 &&
        `Forgotten with it, for having the same content: ${shorten(LIST.format(copies.map(baseNameOf)), 200)}. `}
      {setAside.length > 0 && 'Earlier work that was set aside in the data folder may still hold it. '}
      {keptByNotes > 0 &&
        `${countOf(keptByNotes, 'note cites it and keeps', 'notes cite it and keep')} a copy until deleted. `}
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
