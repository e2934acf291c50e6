import type { Output } from '@shared/contract/ipc'
import type { Unsent } from './unsent-store'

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
