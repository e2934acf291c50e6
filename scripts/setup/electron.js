import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { RUNTIME, userDirectory } from './paths.js'
import { SetupError } from './script.js'

/** @typedef {{ folder: string, executable: string }} Electron */

export const FALLBACK_FOLDER = join(RUNTIME, 'electron')

/** @type {Partial<Record<NodeJS.Platform, string>>} */
const EXECUTABLES = { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }

/** @returns {Electron | null} */
export function findElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  if (override) {
    const electron = electronIn(resolve(userDirectory(), override))
    if (existsSync(electron.executable)) return electron
    throw new SetupError(`There is no ${electron.executable}. Correct ELECTRON_OVERRIDE_DIST_PATH, or unset it.`)
  }
  const folders = [officialFolder(), FALLBACK_FOLDER].filter((folder) => folder !== null)
  return folders.map(electronIn).find(({ executable }) => existsSync(executable)) ?? null
}

/**
 * The `electron` package, wherever npm put it.
 * @returns {string | null}
 */
export function electronPackage() {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron'))
  } catch {
    return null
  }
}

/**
 * The environment in which Electron is a plain Node.
 * @returns {NodeJS.ProcessEnv}
 */
export function nodeEnvironment() {
  return { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
}

/**
 * The environment in which Electron opens windows, and in which Playwright and electron-vite find this one.
 * @param {Electron} electron
 * @returns {NodeJS.ProcessEnv}
 */
export function windowEnvironment({ folder, executable }) {
  // Editors built on Electron leave this variable set in their terminals.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env
  return { ...env, ELECTRON_EXEC_PATH: executable, ELECTRON_OVERRIDE_DIST_PATH: folder }
}

/** @returns {string | null} */
function officialFolder() {
  const folder = electronPackage()
  // The installer writes path.txt last, so a half-unpacked download has none.
  return folder !== null && existsSync(join(folder, 'path.txt')) ? join(folder, 'dist') : null
}

/**
 * @param {string} folder
 * @returns {Electron}
 */
function electronIn(folder) {
  return { folder, executable: join(folder, EXECUTABLES[process.platform] ?? 'electron') }
}
