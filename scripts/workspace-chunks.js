import { resolve } from 'node:path'

const DESKTOP = 'src/main/frontends/desktop'
const WINDOW = `${DESKTOP}/main-window.ts`
const WORKSPACE = `${DESKTOP}/serve.ts`

/**
 * @typedef {{ importedIds: readonly string[], dynamicallyImportedIds: readonly string[] }} Imports
 * @typedef {{ getModuleInfo(id: string): Imports | null }} Graph
 */

/**
 * Left to itself the bundler cuts the workspace into some sixty files, by who else imports each part, and the window
 * waits while they load one by one. This makes it three: what is needed before there is a window, what the other
 * processes need too, and the rest.
 * @param {Record<string, string>} entries
 * @returns {(id: string, graph: Graph) => string | null} The name of a module's chunk, or null to leave it be.
 */
export function workspaceChunks({ index = '', cli = '', ...children }) {
  /** @type {Map<string, string> | undefined} */
  let chunks
  /** @param {Graph} graph */
  function assign(graph) {
    const [base, beforeWindow] = [reached(graph, [index], 'at once'), reached(graph, [WINDOW], 'at once')]
    const common = new Set([...reached(graph, [cli], 'at once'), ...reached(graph, Object.values(children), 'ever')])
    const members = [...reached(graph, [index, WORKSPACE], 'at once')]
      // The other processes cannot import Electron.
      .filter((id) => !id.startsWith(resolve(DESKTOP)) && id !== resolve(index))
      .filter((id) => base.has(id) || !beforeWindow.has(id))
    return new Map(members.map((id) => [id, base.has(id) ? 'base' : common.has(id) ? 'common' : 'workspace']))
  }
  return (id, graph) => (chunks ??= assign(graph)).get(resolve(id)) ?? null
}

/**
 * @param {Graph} graph
 * @param {string[]} files
 * @param {'at once' | 'ever'} when
 * @returns {Set<string>} The paths of the modules that these files load.
 */
function reached(graph, files, when) {
  const ids = new Set(files.map((file) => resolve(file).replaceAll('\\', '/')))
  for (const id of ids) {
    const { importedIds = [], dynamicallyImportedIds = [] } = graph.getModuleInfo(id) ?? {}
    for (const next of when === 'ever' ? [...importedIds, ...dynamicallyImportedIds] : importedIds) ids.add(next)
  }
  return new Set([...ids].map((id) => resolve(id)))
}
