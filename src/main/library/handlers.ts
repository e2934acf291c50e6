import { readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import type { Handlers } from '@shared/contract/ipc'
import { UserError } from '@shared/errors'
import { decodedPath } from '../path-bytes'
import type { Host } from '../platform/host'
import { write, type Database } from '../store/database'
import { filesAt, markWaiting, type FolderFile } from '../store/folder-files'
import { saveCorrection } from '../store/library/details'
import { blobOf } from '../store/library/snapshots'
import { catalogueOf } from './catalogue'
import { findOriginal } from './files/originals'
import { hiddenPartHandlers, type HiddenPartCall } from './hidden-parts'
import { inspectPath, problemWithListing } from './inspect-path'
import type { Library } from './library'
import { pageHandlers, type PageCall } from './pages'
import { folderSearch } from './search-folder'

const sampleSchema = z.object({ name: z.string(), questions: z.array(z.string()) })

export interface LibraryParts {
  db: Database
  host: Pick<Host, 'resources'>
  library: Library
  /** Aborts when the workspace closes. */
  signal: AbortSignal
}

type FolderCall = 'listFolders' | 'addFolder' | 'pauseIndexing' | 'listFiles' | 'searchLibrary' | 'isRemoved'
type FileCall =
  'correctDetails' | 'unlockFile' | 'rereadFile' | 'restorePath' | 'findOriginal' | 'inspectPaths' | 'getSample'

export function libraryHandlers({
  db,
  host,
  library,
  signal,
}: LibraryParts): Handlers<FolderCall | FileCall | PageCall | HiddenPartCall> {
  const { folders, search } = library
  return {
    ...pageHandlers(db, library.blobs, library.parser),
    ...hiddenPartHandlers(db, library),

    listFolders: () => folders.statuses(),

    async addFolder({ folder }) {
      const problem = await problemWithListing(folder)
      if (problem !== null) throw new UserError(`${folder} cannot be used. ${problem}`)
      void folders.add(resolve(folder), true).scan()
    },

    pauseIndexing({ folder, isPaused }) {
      folders.setPaused(resolve(folder), isPaused)
    },

    listFiles: async ({ folder }) => (await catalogueOf(db, resolve(folder))).map(({ file }) => file),

    searchLibrary: async ({ folder, query, limit }) => ({
      hits: await (await folderSearch(db, search, resolve(folder), signal))(query, limit),
      notes: search.notes(),
    }),

    correctDetails({ path, details }) {
      const [{ snapshotId }] = libraryFilesAt(db, path)
      write(db, () => saveCorrection(db, path, snapshotId, details))
      folders.announce()
    },

    async unlockFile({ path, password }) {
      for (const file of libraryFilesAt(db, path)) await folders.indexerOf(file.folder).unlock(file, password)
    },

    async rereadFile({ path }) {
      const files = libraryFilesAt(db, path)
      folders.rescan((await library.exclusions.restore(path)) ?? [])
      write(db, () => markWaiting(db, path))
      await Promise.all(files.map(({ folder }) => folders.indexerOf(folder).scan()))
    },

    async restorePath({ path }) {
      const changed = await library.exclusions.restore(resolve(path))
      if (changed === null) throw new UserError(`Nothing at ${path} has been forgotten or removed. Check the path.`)
      folders.rescan(changed)
    },

    isRemoved: ({ folder }) => library.exclusions.byPath()(resolve(folder)) !== null,

    findOriginal({ source, snapshotId }) {
      const blob = blobOf(db, snapshotId)
      return blob === undefined ? { state: 'gone' } : findOriginal(db, library.blobs, source, blob)
    },

    inspectPaths: ({ paths }) => Promise.all(paths.map((path) => inspectPath(decodedPath(path)))),

    async getSample() {
      const root = join(host.resources, 'sample')
      const sample = sampleSchema.parse(JSON.parse(await readFile(join(root, 'sample.json'), 'utf8')))
      return { ...sample, folder: join(root, 'documents') }
    },
  }
}

function libraryFilesAt(db: Database, path: string): [FolderFile, ...FolderFile[]] {
  const [first, ...others] = filesAt(db, path)
  if (first) return [first, ...others]
  throw new UserError(`${path} is not in the library. It may have been moved or deleted.`)
}
