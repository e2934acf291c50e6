import { UserError } from '@shared/errors'
import { reachesOut } from '@shared/runs/depth'
import type { Start } from '../agent/start'
import { REMOVED } from '../library/files/file-problems'
import { inspectPath } from '../library/inspect-path'
import type { Library } from '../library/library'

/**
 * One usable document is enough to start: the report accounts for the others. The web does not stand in for documents
 * that were asked for, or a mistyped path would quietly become a web search.
 */
export async function refuseWithoutSources(
  { folder, files, inherited, reach }: Start,
  library: Library,
): Promise<void> {
  const checked = reach.documents ? await Promise.all(files.map(inspectPath)) : []
  if (reach.documents && folder !== null) {
    const problem = await library.problemWith(folder)
    // A removed folder is no slip, so a thread that has the web on goes on with that.
    if (problem !== REMOVED || !reachesOut(reach)) checked.unshift({ path: folder, kind: 'folder', problem })
  }
  if ((reach.documents && inherited.length > 0) || checked.some(({ problem }) => problem === null)) return
  if (checked.length > 0)
    throw new UserError(checked.map(({ path, problem }) => `${path} cannot be used. ${problem}`).join('\n'))
  if (!reachesOut(reach))
    throw new UserError('There are no documents to research. Choose a folder, add files, or turn the web on.')
}
