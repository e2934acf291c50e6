import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url)).replace(/[\\/]$/, '')
export const PACKAGES = join(ROOT, 'node_modules')
export const RUNTIME = join(ROOT, '.runtime')
export const OUT = join(ROOT, 'out')

/**
 * Where the user typed `npm …`. npm itself moves to the project's root.
 * @returns {string}
 */
export function userDirectory() {
  return process.env.INIT_CWD ?? process.cwd()
}
