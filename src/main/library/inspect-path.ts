import { access, constants, readdir, stat } from 'node:fs/promises'
import { isAbsolute } from 'node:path'
import { bytesOfPath } from '../path-bytes'
import { explainFileError, reasonToIgnore } from './files/file-problems'

const EMPTY = 'The folder is empty. Put documents in it, or choose another.'

export interface InspectedPath {
  path: string
  kind: 'file' | 'folder'
  problem: string | null
}

/** A quick look at something that the user chose, without reading it. */
export async function inspectPath(path: string): Promise<InspectedPath> {
  if (!isAbsolute(path)) return { path, kind: 'file', problem: 'This is not a full path. Choose it again.' }
  let kind: InspectedPath['kind'] = 'file'
  try {
    const bytes = await bytesOfPath(path)
    if ((await stat(bytes)).isDirectory()) kind = 'folder'
    await access(bytes, constants.R_OK)
    const isEmpty = kind === 'folder' && (await readdir(bytes)).every((name) => reasonToIgnore(name) !== null)
    return { path, kind, problem: isEmpty ? EMPTY : null }
  } catch (error) {
    return { path, kind, problem: explainFileError(error) }
  }
}

/** Why `path` cannot be the folder to research, or null. */
export async function problemWithFolder(path: string): Promise<string | null> {
  const { kind, problem } = await inspectPath(path)
  return problem ?? (kind === 'file' ? 'This is a file, not a folder. Add it as a file instead.' : null)
}

/** As `problemWithFolder`, but an empty folder may yet be filled. */
export async function problemWithListing(path: string): Promise<string | null> {
  const problem = await problemWithFolder(path)
  return problem === EMPTY ? null : problem
}
