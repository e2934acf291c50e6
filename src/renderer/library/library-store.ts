import { z } from 'zod'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { FolderStatus } from '@shared/contract/library'
import { UserError } from '@shared/errors'
import { call } from '../bridge/client'
import { useFollowed } from '../bridge/use-followed'
import type { Loaded } from '../bridge/use-loaded'
import { changeUnsent, unsentOf } from '../composer/unsent-store'
import { closeSource } from '../source/source-store'
import { openThread, showLibrary } from '../threads/threads-store'
import { baseNameOf } from '../ui/base-name'

const savedSchema = z.object({ folder: z.string().nullable() })
type LibraryState = z.infer<typeof savedSchema>

/** The folder that the library shows. */
export const useLibrary = create<LibraryState>()(
  persist((): LibraryState => ({ folder: null }), {
    name: 'library',
    merge: (saved, state) => savedSchema.safeParse(saved).data ?? state,
  }),
)

const listFolders = (): Promise<FolderStatus[]> => call('listFolders', undefined)

export function useFolders(): Loaded<FolderStatus[]> {
  return useFollowed(listFolders)
}

export function openLibrary(folder: string): void {
  closeSource()
  useLibrary.setState({ folder })
  showLibrary()
}

/** Adds those that are usable, then rejects with a message about the first that is not. */
export async function addFolders(paths: string[]): Promise<void> {
  const problems: string[] = []
  for (const { path, kind, problem } of await call('inspectPaths', { paths })) {
    if (problem === null && kind === 'folder') {
      await call('addFolder', { folder: path })
      openLibrary(path)
    } else {
      problems.push(problem ?? `${baseNameOf(path)} is a file. Add its folder, or drop it on a question.`)
    }
  }
  if (problems[0] !== undefined) throw new UserError(problems[0])
}

export async function chooseAndAddFolder(): Promise<void> {
  const path = await call('pickFolder', undefined)
  if (path !== null) await addFolders([path])
}

/** Takes the folder, or the files picked from it, to the composer. A question begun there stays. */
export function research(folder: string, picked: string[] | null): void {
  changeUnsent(null, { folder, picked, reach: { ...unsentOf(null).reach, documents: true } })
  openThread(null)
}
