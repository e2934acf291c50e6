import { FolderOpen, Paperclip } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Output } from '@shared/contract/ipc'
import type { Thread } from '@shared/contract/threads'
import { UserError } from '@shared/errors'
import { baseNameOf, countOf } from '@shared/format/words'
import { call, pathOf } from '../bridge/client'
import type { Action } from '../bridge/hooks'
import { unsentKeyOf } from '../threads/threads-store'
import { Button, IconButton } from '../ui/button'
import { PathChip } from '../ui/chip'
import styles from './composer.module.css'
import { focusComposer } from './focus'
import { pickOf, tickedOutOf } from './scope'
import { changeUnsent, unsentOf, useUnsent, type Unsent } from './unsent-store'

const MAX_PROBLEMS_NAMED = 3

// Each of these adds what is usable, then rejects with a message about the rest.
// A folder joins the library at once, so that it is indexed while the user types.

async function chooseFolder(thread: Thread | null): Promise<void> {
  const path = await call('pickFolder', undefined)
  if (path === null) return
  const problems = problemsOf(await call('inspectPaths', { paths: [path] }))
  refuse(problems)
  const threadId = unsentKeyOf(thread)
  if (path !== unsentOf(threadId).folder) changeUnsent(threadId, { folder: path, picked: null, tickedOut: undefined })
  await call('addFolder', { folder: path })
}

async function chooseFiles(thread: Thread | null): Promise<void> {
  refuse(await addPaths(thread, await call('pickFiles', undefined)))
}

export async function addDropped(thread: Thread | null, files: File[]): Promise<void> {
  const notOnDisk = files
    .filter((file) => pathOf(file) === '')
    .map((file) => `${file.name} is not a file on this computer. Save it first, then drop it.`)
  const paths = files.map(pathOf).filter((path) => path !== '')
  refuse([...notOnDisk, ...(await addPaths(thread, paths))])
}

async function addPaths(thread: Thread | null, paths: string[]): Promise<string[]> {
  const inspected = await call('inspectPaths', { paths })
  const threadId = unsentKeyOf(thread)
  const before = unsentOf(threadId)
  const { folder, files } = attach(before, thread?.folder ?? null, inspected)
  changeUnsent(threadId, { folder, files })
  if (folder !== null && folder !== before.folder) await call('addFolder', { folder })
  return problemsOf(inspected)
}

function problemsOf(inspected: Output<'inspectPaths'>): string[] {
  return inspected.flatMap(({ path, problem }) => {
    if (problem === null) return []
    const name = baseNameOf(path)
    return problem.includes(name) ? problem : `${name}: ${problem}`
  })
}

function refuse(problems: string[]): void {
  if (problems.length === 0) return
  const unnamed = problems.length - MAX_PROBLEMS_NAMED
  const rest = unnamed > 0 ? [`${countOf(unnamed, 'other')} could not be added either.`] : []
  throw new UserError([...problems.slice(0, MAX_PROBLEMS_NAMED), ...rest].join('\n'))
}

interface SourceButtonsProps {
  thread: Thread | null
  isInProject: boolean
  hasFolder: boolean
  attempt: Action['attempt']
}

/** A thread keeps the folder that it began with, and one in a project needs none. */
export function SourceButtons({ thread, isInProject, hasFolder, attempt }: SourceButtonsProps): ReactElement {
  const choose = (pick: typeof chooseFiles): void => attempt(() => pick(thread).finally(focusComposer))
  const label = isInProject ? 'Add files to this thread only' : 'Add files'
  if (thread !== null || isInProject)
    return <IconButton icon={Paperclip} label={label} onClick={() => choose(chooseFiles)} />
  return (
    <>
      <Button variant="quiet" icon={FolderOpen} onClick={() => choose(chooseFolder)}>
        {hasFolder ? 'Change folder' : 'Choose folder'}
      </Button>
      <Button variant="quiet" icon={Paperclip} onClick={() => choose(chooseFiles)}>
        Add files
      </Button>
    </>
  )
}

type Sources = Pick<Unsent, 'folder' | 'files'>

/** The first folder becomes the thread's, if it has none. Everything else that is usable is added once. */
export function attach(sources: Sources, threadFolder: string | null, inspected: Output<'inspectPaths'>): Sources {
  let folder = sources.folder
  const files = new Map(sources.files.map((file) => [file.path, file]))
  for (const { path, kind, problem } of inspected) {
    if (problem !== null || path === (threadFolder ?? folder)) continue
    if (kind === 'folder' && (threadFolder ?? folder) === null) folder = path
    else files.set(path, { path, kind })
  }
  return { folder, files: [...files.values()] }
}

const MAX_CHIPS = 30

/** `held` is for a run under way, or an article from a report: neither can take more sources, so they wait. */
export function UnsentSources({ thread, held }: { thread: Thread | null; held: boolean }): ReactElement | null {
  const threadId = unsentKeyOf(thread)
  const unsent = useUnsent(threadId)
  const { folder, files } = unsent
  const picked = held ? null : pickOf(unsent, thread)
  const tickedOut = held ? [] : tickedOutOf(unsent, thread)
  if (folder === null && picked === null && tickedOut.length === 0 && files.length === 0) return null

  const keep = (kept: typeof files): void => changeUnsent(threadId, { files: kept })
  return (
    <ul className={styles.sources} aria-label="Sources to add">
      {held && <li>For your next question:</li>}
      {folder !== null && (
        <PathChip
          path={folder}
          kind="folder"
          onRemove={() => changeUnsent(threadId, { folder: null, picked: null, tickedOut: undefined })}
        />
      )}
      {picked !== null && <PickChip picked={picked} onRemove={() => changeUnsent(threadId, { picked: [] })} />}
      {tickedOut.length > 0 && (
        <PickChip picked={tickedOut} isLeftOut onRemove={() => changeUnsent(threadId, { tickedOut: [] })} />
      )}
      {files.slice(0, MAX_CHIPS).map((file) => (
        <PathChip key={file.path} {...file} onRemove={() => keep(files.filter((other) => other !== file))} />
      ))}
      {files.length > MAX_CHIPS && (
        <li>
          and {(files.length - MAX_CHIPS).toLocaleString('en-US')} more{' '}
          <Button variant="quiet" onClick={() => keep([])}>
            Remove all files
          </Button>
        </li>
      )}
    </ul>
  )
}

const MAX_NAMED = 12

/** Stands for several files, which it names when it is pointed at. */
export function FilesChip({ paths, ...chip }: { paths: string[]; name: string; onRemove?: () => void }): ReactElement {
  const rest = paths.length > MAX_NAMED ? [`and ${countOf(paths.length - MAX_NAMED, 'other')}`] : []
  return <PathChip kind="files" path={[...paths.slice(0, MAX_NAMED).map(baseNameOf), ...rest].join('\n')} {...chip} />
}

interface PickChipProps {
  picked: string[]
  isLeftOut?: boolean
  onRemove?: () => void
}

export function PickChip({ picked, isLeftOut, onRemove }: PickChipProps): ReactElement {
  const files = picked.length === 1 ? baseNameOf(picked[0] ?? '') : countOf(picked.length, 'picked file')
  return <FilesChip paths={picked} name={`${isLeftOut ? 'Without' : 'Only'} ${files}`} onRemove={onRemove} />
}
