import { readFile } from 'node:fs/promises'
import { basename, join, resolve } from 'node:path'
import { z } from 'zod'
import type { Handlers } from '@shared/contract/ipc'
import { zoteroTextAt } from '@shared/contract/zotero'
import { UserError } from '@shared/errors'
import type { Host } from '../platform/host'
import { decodedPath } from '../platform/paths'
import { write, type Database } from '../store/database'
import { filesAt, markWaiting, pathsWithBlob, type FolderFile } from '../store/library/folders'
import { findFileChoices, saveFileChoices } from '../store/library/readings'
import { blobOf } from '../store/library/snapshots'
import { changeTags } from '../store/library/tags'
import { projectOf } from '../store/projects'
import { correct } from './corrections'
import { withDefaults } from './files/choices'
import { explainFileError } from './files/file-problems'
import { findOriginal } from './files/originals'
import { findUserFile, type UserFile } from './files/user-file'
import { inspectPath, problemWithListing } from './files/walk'
import type { Library } from './library'
import { pageHandlers, type PageCall } from './pages'
import { listCollections } from './zotero/zotero'

const sampleSchema = z.object({ name: z.string(), questions: z.array(z.string()) })

interface LibraryParts {
  db: Database
  host: Pick<Host, 'resources'>
  library: Library
  /** Aborts when the workspace closes. */
  signal: AbortSignal
}

type FolderCall = 'listFolders' | 'addFolder' | 'pauseIndexing' | 'listFiles' | 'searchLibrary' | 'isRemoved'
type FileCall =
  | 'correctDetails'
  | 'tagDocuments'
  | 'unlockFile'
  | 'rereadFile'
  | 'restorePath'
  | 'findOriginal'
  | 'inspectPaths'
  | 'getSample'

export function libraryHandlers({
  db,
  host,
  library,
  signal,
}: LibraryParts): Handlers<FolderCall | FileCall | PageCall | ChoiceCall | 'listZoteroCollections'> {
  const { folders, search } = library
  return {
    ...pageHandlers(db, library),
    ...choiceHandlers(db, library),

    listFolders: () => folders.statuses(),

    listZoteroCollections: ({ folder }) => listCollections(library.zotero, folder, signal),

    async addFolder({ folder }) {
      const problem = await problemWithListing(folder)
      if (problem !== null) throw new UserError(`${folder} cannot be used. ${problem}`)
      void folders.add({ kind: 'folder', path: resolve(folder) }, true).scan()
    },

    pauseIndexing({ folder, isPaused }) {
      folders.setPaused(resolve(folder), isPaused)
    },

    listFiles: ({ folder }) => library.sources.catalogue({ folder: resolve(folder) }),

    async searchLibrary({ folder, query, limit }) {
      return { hits: await library.searchIn({ folder: resolve(folder) }, query, limit), notes: search.notes() }
    },

    correctDetails({ path, details }) {
      write(db, () => correct(db, libraryFilesAt(db, path)[0], details))
      folders.announce()
    },

    tagDocuments({ projectId, paths, ...change }) {
      write(db, () => {
        if (projectId !== null) projectOf(db, projectId)
        for (const path of paths) {
          // A page has a row for each time that it was saved.
          const copies = libraryFilesAt(db, path).flatMap(({ snapshotId }) => snapshotId ?? [])
          if (copies.length === 0) throw new UserError(`${path} has not been read. Tag it once it has.`)
          for (const snapshotId of copies) changeTags(db, projectId, { path, snapshotId }, change)
        }
      })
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
      if (zoteroTextAt(source)) {
        const blobs = filesAt(db, source).map((file) => blobOf(db, file.snapshotId ?? ''))
        return { state: blobs.includes(blob) ? 'same' : blobs.some(Boolean) ? 'changed' : 'gone' }
      }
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

type ChoiceCall = 'listHiddenParts' | 'chooseReading'

/** The user's choices of how a file is read. */
function choiceHandlers(db: Database, { blobs, folders, parser, defaults }: Library): Handlers<ChoiceCall> {
  return {
    async listHiddenParts({ path }) {
      const file = await fileAt(resolve(path))
      const outcome = await blobs.withCopy(await file.load(), (copy) => {
        const choices = withDefaults(defaults(), findFileChoices(db, resolve(path), copy.blob))
        return parser.parse({ path: copy.path, name: basename(path), password: null, ...choices })
      })
      if (outcome.ok || outcome.hidden) return (outcome.ok ? outcome.document.hidden : outcome.hidden) ?? []
      throw new UserError(`${path} cannot be read. ${outcome.reason}`)
    },

    async chooseReading({ path: given, choices }) {
      const path = resolve(given)
      const blob = await (await fileAt(path)).digest().catch((error: unknown) => {
        throw new UserError(`${path} cannot be read. ${explainFileError(error)}`)
      })
      write(db, () => saveFileChoices(db, path, blob, { ...findFileChoices(db, path, blob), ...choices }))
      const files = [path, ...pathsWithBlob(db, blob)].flatMap((one) => filesAt(db, one))
      folders.rescan([...new Set(files.map(({ folder }) => folder))])
    },
  }
}

async function fileAt(path: string): Promise<UserFile> {
  const { kind, problem } = await inspectPath(path)
  if (problem !== null || kind !== 'file')
    throw new UserError(`${path} cannot be read. ${problem ?? 'It is a folder. Name a file in it.'}`)
  return findUserFile(path)
}
