import { join } from 'node:path'
import { ensureBuild } from './build.js'
import { ensureElectron } from './electron-download.js'
import { withLock } from './lock.js'
import { restoreOnnxRuntime } from './onnx-runtime.js'
import { ensurePackages } from './packages.js'
import { RUNTIME } from './paths.js'
import { SetupError } from './script.js'
import { ensureLibraries } from './system-packages.js'

const LOCK = join(RUNTIME, 'set-up.lock')

/** @returns {Promise<void>} */
export async function setUpPackages() {
  requireRecentNode()
  await withLock(LOCK, ensurePackages)
}

/** @returns {Promise<import('./electron.js').Electron>} */
export async function setUpElectron() {
  await setUpPackages()
  return withLock(LOCK, ensureRunnableElectron)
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

/**
 * The same for a copy that npm installed, which has its packages and its build already.
 * @returns {Promise<import('./electron.js').Electron>}
 */
export async function setUpInstalled() {
  requireRecentNode()
  try {
    return await withLock(LOCK, () => {
      const electron = ensureRunnableElectron()
      const path = restoreOnnxRuntime()
      if (path !== null) process.env.NODE_PATH = path
      return electron
    })
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error
    throw new SetupError(
      `Footnote keeps Electron in ${RUNTIME}, which needs room and must be writable: ${error.message}`,
    )
  }
}

/** @returns {import('./electron.js').Electron} */
function ensureRunnableElectron() {
  const electron = ensureElectron()
  ensureLibraries(electron)
  return electron
}

/** @returns {void} */
function requireRecentNode() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
  // The build tools and Electron's installer `require` ES modules.
  if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
    throw new SetupError(`This is Node ${process.versions.node}. Footnote needs Node 20.19, or 22.12 or newer.`)
  }
}
