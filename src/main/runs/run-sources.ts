import { sep } from 'node:path'
import { type Reach, reachesOut } from '@shared/depth'
import { UserError } from '@shared/errors'
import { inspectPath, problemWithFolder } from '../library/inspect-path'
import type { Database } from '../store/database'
import type { Run } from '../store/runs'
import { type Source, sourcesOfRun } from '../store/sources'

/** The thread's dropped files keep their snapshots, unless they are dropped again or were never read. */
export function filesOfNextRun(
  db: Database,
  earlier: Run[],
  added: string[],
): { inherited: Source[]; files: string[] } {
  const previous = earlier.at(-1)
  if (!previous) return { inherited: [], files: added }
  const isUnder = ({ source }: Source, path: string): boolean => source === path || source.startsWith(path + sep)
  const saved = sourcesOfRun(db, previous.id).filter(({ via }) => via === 'dropped')
  const unread = previous.input.files.filter((path) => !saved.some((source) => isUnder(source, path)))
  return {
    inherited: saved.filter((source) => !added.some((path) => isUnder(source, path))),
    files: [...new Set([...unread, ...added])],
  }
}

interface Chosen {
  folder: string | null
  files: string[]
  inherited: Source[]
  reach: Reach
}

/**
 * One usable document is enough to start: the report accounts for the others. The web does not stand in for documents
 * that were asked for, or a mistyped path would quietly become a web search.
 */
export async function refuseWithoutSources({ folder, files, inherited, reach }: Chosen): Promise<void> {
  const checked = reach.documents ? await Promise.all(files.map(inspectPath)) : []
  if (reach.documents && folder !== null)
    checked.unshift({ path: folder, kind: 'folder', problem: await problemWithFolder(folder) })
  if ((reach.documents && inherited.length > 0) || checked.some(({ problem }) => problem === null)) return
  if (checked.length > 0)
    throw new UserError(checked.map(({ path, problem }) => `${path} cannot be used. ${problem}`).join('\n'))
  if (!reachesOut(reach))
    throw new UserError('There are no documents to research. Choose a folder, add files, or turn the web on.')
}
