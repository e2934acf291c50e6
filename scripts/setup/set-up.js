import { join } from 'node:path'
import { ensureBuild } from './build.js'
import { ensureElectron } from './electron-download.js'
import { withLock } from './lock.js'
import { ensurePackages } from './packages.js'
import { RUNTIME } from './paths.js'
import { SetupError } from './script.js'
import { ensureLibraries } from './system-packages.js'

const LOCK = join(RUNTIME, 'set-up.lock')

/** @returns {Promise<void>} */
export async function setUpPackages() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
  // The build tools `require` ES modules.
  if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
    throw new SetupError(`This is Node ${process.versions.node}. Footnote needs Node 20.19, or 22.12 or newer.`)
  }
  await withLock(LOCK, ensurePackages)
}

/** @returns {Promise<import('./electron.js').Electron>} */
export async function setUpElectron() {
  await setUpPackages()
  return withLock(LOCK, () => {
    const electron = ensureElectron()
    ensureLibraries(electron)
    return electron
  })
}

/**
 * Does whatever is still needed for Footnote to run, which is nothing on most starts.
 * @returns {Promise<import('./electron.js').Electron>}
 */
export async function setUp() {
  const electron = await setUpElectron()
  await withLock(LOCK, ensureBuild)
  return electron
}
