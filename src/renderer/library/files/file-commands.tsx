import {
  EyeOff,
  FileText,
  FolderOpen,
  Globe,
  KeyRound,
  MessageSquareQuote,
  Pencil,
  RotateCw,
  Settings2,
  Tag,
  Undo2,
} from 'lucide-react'
import { useCallback, useState, type ReactElement } from 'react'
import type { LibraryFile } from '@shared/contract/library'
import { UserError } from '@shared/errors'
import { isAddress } from '@shared/report/reading'
import { call } from '../../bridge/client'
import { useAction, useLoaded } from '../../bridge/hooks'
import { openSource } from '../../source/source-store'
import { useThreads } from '../../threads/threads-store'
import { ActionDialog } from '../../ui/action-dialog'
import { Field } from '../../ui/field'
import type { MenuItem } from '../../ui/menu'
import { excerptOfFile } from '../hits'
import { projectIdOf, type FilePlace } from '../library-store'
import { CitingDialog } from './citing-dialog'
import { DetailsDialog } from './details-dialog'
import { hasReadingChoices, ReadingDialog } from './reading-dialog'
import { ForgetDialog, type Removal } from './removal'
import { TagsDialog } from './tags-dialog'

export interface FileCommands {
  /** What a click on the file does, if anything. */
  open: (file: LibraryFile) => void
  chooseReading: (file: LibraryFile) => void
  tag: (files: LibraryFile[]) => void
  /** How many threads of the project, or of none, cite it. */
  countCiting: (file: LibraryFile) => number
  showCiting: (file: LibraryFile) => void
  menuOf: (file: LibraryFile) => (MenuItem | false)[][]
}

/** The dialog lives here and not in its row, which indexing may move out of the list at any time. */
export function useFileCommands(
  place: FilePlace,
  all: LibraryFile[],
  onRemoved: (removal: Removal) => void,
): {
  commands: FileCommands
  dialog: ReactElement | null
  error: string | null
} {
  const { attempt, error } = useAction()
  const [dialog, show] = useState<ReactElement | null>(null)
  const close = (): void => show(null)
  const projectId = projectIdOf(place)
  const threads = useThreads((state) => state.threads)
  const counts = useLoaded(
    useCallback(() => call('countCitingThreads', { projectId }), [projectId]),
    threads,
  )
  const countCiting = ({ path }: LibraryFile): number => (counts.state === 'ready' ? (counts.value[path] ?? 0) : 0)
  const tag = (files: LibraryFile[]): void =>
    show(<TagsDialog projectId={projectId} files={files} all={all} onClose={close} />)
  const chooseReading = (file: LibraryFile): void => show(<ReadingDialog file={file} onClose={close} />)
  const showCiting = (file: LibraryFile): void =>
    show(<CitingDialog projectId={projectId} file={file} onClose={close} />)

  function open(file: LibraryFile): void {
    if (file.state === 'locked') show(<UnlockDialog file={file} onClose={close} />)
    if (file.state !== 'read' || file.snapshotId === null) return
    const opener = document.activeElement instanceof HTMLElement ? document.activeElement : null
    openSource({ listId: file.path, noun: null, excerpts: [excerptOfFile(file, file.snapshotId)], index: 0 }, opener)
  }

  function menuOf(file: LibraryFile): (MenuItem | false)[][] {
    const { state, path } = file
    const edit = (): void => show(<DetailsDialog file={file} onClose={close} />)
    const forget = (): void => show(<ForgetDialog file={file} onRemoved={onRemoved} onClose={close} />)
    const reread = (): void => attempt(() => call('rereadFile', { path }))
    const common = [
      state === 'read' && { label: 'Open', icon: FileText, run: () => open(file) },
      state === 'read' && { label: 'Edit details…', icon: Pencil, run: edit },
      state === 'read' && { label: 'Tag…', icon: Tag, run: () => tag([file]) },
      countCiting(file) > 0 && { label: 'Where it is cited…', icon: MessageSquareQuote, run: () => showCiting(file) },
    ]
    const visit = (): void => attempt(() => call('openLink', { url: path }))
    if (isAddress(path)) return [[...common, { label: 'Open in the browser', icon: Globe, run: visit }]]
    return [
      [
        ...common,
        hasReadingChoices(file) && { label: 'Reading options…', icon: Settings2, run: () => chooseReading(file) },
        state === 'locked' && { label: 'Enter the password…', icon: KeyRound, run: () => open(file) },
        (state === 'read' || state === 'unreadable') && { label: 'Read again', icon: RotateCw, run: reread },
        { label: 'Show in folder', icon: FolderOpen, run: () => attempt(() => call('revealFile', { path })) },
      ],
      [
        state === 'forgotten'
          ? { label: 'Restore', icon: Undo2, run: reread }
          : { label: 'Forget…', icon: EyeOff, run: forget },
      ],
    ]
  }

  return { commands: { open, chooseReading, tag, countCiting, showCiting, menuOf }, dialog, error }
}

function UnlockDialog({ file, onClose }: { file: LibraryFile; onClose: () => void }): ReactElement {
  const [password, setPassword] = useState('')

  async function unlock(): Promise<void> {
    if (password === '') throw new UserError('Type the password first.')
    await call('unlockFile', { path: file.path, password })
  }

  return (
    <ActionDialog
      title="Unlock this file"
      size="small"
      submitLabel="Unlock"
      busyLabel="Reading…"
      action={unlock}
      onClose={onClose}
    >
      <p>“{file.name}” is protected by a password.</p>
      <Field
        label="Password"
        type="password"
        hint="The password is not kept. The file’s text is saved, unencrypted, on this computer."
        value={password}
        onChange={setPassword}
      />
    </ActionDialog>
  )
}
