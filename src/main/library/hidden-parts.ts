import { basename, resolve } from 'node:path'
import type { Handlers } from '@shared/contract/ipc'
import { UserError } from '@shared/errors'
import { digestOfFile } from '../file-digest'
import { bytesOfPath } from '../path-bytes'
import { write, type Database } from '../store/database'
import { filesAt, pathsWithBlob } from '../store/folder-files'
import { includedParts, saveIncludedParts } from '../store/library/hidden-parts'
import { explainFileError } from './files/file-problems'
import { inspectPath } from './inspect-path'
import type { Library } from './library'

export type HiddenPartCall = 'listHiddenParts' | 'includeHiddenParts'

/** The user's choice of which hidden sheets, slides or text of a file to read. */
export function hiddenPartHandlers(db: Database, { blobs, folders, parser }: Library): Handlers<HiddenPartCall> {
  return {
    async listHiddenParts({ path }) {
      const source = await bytesOfFile(resolve(path))
      const outcome = await blobs.withCopy({ path: source }, (copy) => {
        const included = includedParts(db, resolve(path), copy.blob)
        return parser.parse({ path: copy.path, name: basename(path), password: null, included })
      })
      if (outcome.ok || outcome.hidden) return (outcome.ok ? outcome.document.hidden : outcome.hidden) ?? []
      throw new UserError(`${path} cannot be read. ${outcome.reason}`)
    },

    async includeHiddenParts({ path: given, names }) {
      const path = resolve(given)
      const blob = await digestOfFile(await bytesOfFile(path)).catch((error: unknown) => {
        throw new UserError(`${path} cannot be read. ${explainFileError(error)}`)
      })
      write(db, () => saveIncludedParts(db, path, blob, [...new Set(names)]))
      const files = [path, ...pathsWithBlob(db, blob)].flatMap((one) => filesAt(db, one))
      folders.rescan([...new Set(files.map(({ folder }) => folder))])
    },
  }
}

async function bytesOfFile(path: string): Promise<string | Buffer> {
  const { kind, problem } = await inspectPath(path)
  if (problem !== null || kind !== 'file')
    throw new UserError(`${path} cannot be read. ${problem ?? 'It is a folder. Name a file in it.'}`)
  return bytesOfPath(path)
}
