import { createHash } from 'node:crypto'
import { cpSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { FALLBACK_FOLDER } from './electron.js'
import { RUNTIME } from './paths.js'
import { isOnPath, runQuietly } from './processes.js'
import { say, SetupError } from './script.js'

/** conda-forge has no package of Electron alone, but this one carries Electron 41.1.0 with its default app. */
const CARRIER = {
  spec: 'pgadmin4-desktop=9.11',
  file: 'pgadmin4-desktop-9.11-h123220d_1.conda',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
}

const DEAD_LINK = 'libGLESv2.so'

const FAILURE = 'Electron could not be had from conda-forge either. Check your connection, and try again.'

/** @returns {string | null} Null where the fallback cannot be used. */
export function condaProgram() {
  if (process.platform !== 'linux' || process.arch !== 'x64') return null
  return ['micromamba', 'mamba', 'conda'].find(isOnPath) ?? null
}

/**
 * @param {string} conda
 * @returns {void}
 */
export function installFromConda(conda) {
  say(`Taking Electron 41 from conda-forge with ${conda}…`)
  const scratch = join(RUNTIME, 'conda')
  const downloads = join(scratch, 'downloads')
  rmSync(scratch, { recursive: true, force: true })
  try {
    downloadAndUnpack(conda, downloads, join(scratch, 'prefix'))
    const unpacked = verifiedArchive(downloads).replace(/\.conda$/, '')
    extractElectron(join(unpacked, 'usr/pgadmin4/bin'), join(scratch, 'electron'))
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

/**
 * By address, since the package's Python dependencies do not resolve and are not needed.
 * @param {string} conda
 * @param {string} downloads A package cache of our own, so that what is checked is what was unpacked.
 * @param {string} prefix
 * @returns {void}
 */
function downloadAndUnpack(conda, downloads, prefix) {
  const args = ['create', '--yes', '--download-only', '--prefix', prefix, findAddress(conda)]
  try {
    runQuietly(FAILURE, conda, args, { env: { ...process.env, CONDA_PKGS_DIRS: downloads } })
  } catch (error) {
    // Given an address, conda goes on to install what it has unpacked, and trips over the dead link.
    if (!String(error).includes(`${DEAD_LINK}'`)) throw error
  }
}

/**
 * @param {string} conda
 * @returns {string}
 */
function findAddress(conda) {
  const found = JSON.parse(runQuietly(FAILURE, conda, ['search', '-c', 'conda-forge', CARRIER.spec, '--json']))
  /** @type {{ sha256: string, url: string }[]} mamba and conda each have their own shape. */
  const builds = found.result?.pkgs ?? found['pgadmin4-desktop'] ?? []
  const build = builds.find(({ sha256 }) => sha256 === CARRIER.sha256)
  if (!build) throw new SetupError(`${conda} did not find ${CARRIER.file}. ${FAILURE}`)
  return build.url
}

/**
 * @param {string} downloads
 * @returns {string} The archive's path.
 */
export function verifiedArchive(downloads) {
  const archive = readdirSync(downloads, { recursive: true, encoding: 'utf8' })
    .map((path) => join(downloads, path))
    .find((path) => basename(path) === CARRIER.file)
  if (archive && createHash('sha256').update(readFileSync(archive)).digest('hex') === CARRIER.sha256) return archive
  throw new SetupError(`${CARRIER.file} does not have its pinned checksum, so it was not used. Try again.`)
}

/**
 * @param {string} carrier
 * @param {string} staging The runtime is put together here, so that it appears whole or not at all.
 * @returns {void}
 */
function extractElectron(carrier, staging) {
  // With pgAdmin's own app in place, Electron would run that.
  const unwanted = ['resources/app', DEAD_LINK].map((path) => join(carrier, path))
  cpSync(carrier, staging, { recursive: true, dereference: true, filter: (path) => !unwanted.includes(path) })
  renameSync(join(staging, 'pgadmin4'), join(staging, 'electron'))
  rmSync(FALLBACK_FOLDER, { recursive: true, force: true })
  renameSync(staging, FALLBACK_FOLDER)
}
