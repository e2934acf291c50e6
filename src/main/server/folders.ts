import { realpath } from 'node:fs/promises'
import { basename, delimiter, dirname, join, resolve } from 'node:path'
import { UserError } from '@shared/errors'
import type { Host } from '../platform/host'
import { isWithin } from '../platform/paths'

const VARIABLE = 'FOOTNOTE_SERVER_FOLDERS'

/**
 * The real path of a folder that a request names, if the server's owner has opened it to requests. A relative path
 * starts at the first of those. The refusal is the same whether or not the folder exists.
 */
export async function admitFolder(folder: string, env: Host['env']): Promise<string> {
  const roots = await Promise.all((env[VARIABLE] ?? '').split(delimiter).filter(Boolean).map(realPathOf))
  const [first] = roots
  if (first === undefined)
    throw new UserError(`This server reads no folders. Start it with ${VARIABLE} set to those that it may read.`)
  const path = await realPathOf(resolve(first, folder))
  if (roots.some((root) => isWithin(path, root))) return path
  throw new UserError(`${folder} is outside the folders that this server may read. Choose one within ${VARIABLE}.`)
}

/** Of a path that leads nowhere, as much as exists is made real. The run's own check then explains it. */
function realPathOf(given: string): Promise<string> {
  const path = resolve(given)
  const parent = dirname(path)
  return realpath(path).catch(async () => (parent === path ? path : join(await realPathOf(parent), basename(path))))
}
