import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url)).replace(/[\\/]$/, '')
export const PACKAGES = join(ROOT, 'node_modules')
export const OUT = join(ROOT, 'out')

/** Otherwise npm installed this copy, ready built, into a folder that its user may be unable to write. */
export const IS_CHECKOUT = existsSync(join(ROOT, 'src'))

/** What set-up downloads and makes. All of it can be had again. */
export const RUNTIME = IS_CHECKOUT ? join(ROOT, '.runtime') : userCache()

/**
 * Where the user typed `npm …`. npm itself moves to the project's root.
 * @returns {string}
 */
export function userDirectory() {
  return process.env.INIT_CWD ?? process.cwd()
}

/** @returns {string} */
function userCache() {
  const { LOCALAPPDATA, XDG_CACHE_HOME } = process.env
  if (process.platform === 'darwin') return join(homedir(), 'Library/Caches/Footnote')
  if (process.platform === 'win32') return join(LOCALAPPDATA || join(homedir(), 'AppData/Local'), 'Footnote Cache')
  return join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'footnote')
}
