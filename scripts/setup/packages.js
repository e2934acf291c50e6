import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { PACKAGES, ROOT } from './paths.js'
import { runQuietly } from './processes.js'
import { say } from './script.js'

/** @typedef {Record<string, { version?: string, optional?: boolean, hasInstallScript?: boolean, os?: string[] }>} PackageList */

const NPM_OPTIONS = [
  '--prefer-offline',
  '--no-audit',
  '--no-fund',
  '--loglevel=error',
  // No package needs its install script, and better-sqlite3's would ask for a compiler.
  '--ignore-scripts',
  // An npm that started this one passes its own options on.
  '--no-global',
  '--no-dry-run',
]

/** @returns {void} */
export function ensurePackages() {
  const wanted = readPackageList(join(ROOT, 'package-lock.json'))
  if (satisfies(readPackageList(join(PACKAGES, '.package-lock.json')), wanted)) return

  say('Installing packages…')
  installPackages(['ci', '--include=dev', '--include=optional'], ROOT)
}

/**
 * @param {string[]} command npm's.
 * @param {string} cwd
 * @returns {void}
 */
export function installPackages(command, cwd) {
  const args = [...command, ...NPM_OPTIONS]
  const failure = 'The packages could not be installed. Check your connection to the npm registry, and try again.'
  if (process.platform !== 'win32') return void runQuietly(failure, 'npm', args, { cwd })
  // On Windows, npm is a batch file, which only a shell can start.
  runQuietly(failure, `npm ${args.map((arg) => `"${arg}"`).join(' ')}`, [], { cwd, shell: true })
}

/**
 * @param {string} name
 * @returns {string | null} Its folder, wherever npm put it.
 */
export function findPackage(name) {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? []
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(join(path, 'package.json'))) ?? null
}

/**
 * An optional package may be absent, since most are for other platforms, unless npm dropped it when its script failed.
 * @param {PackageList} installed
 * @param {PackageList} wanted
 * @returns {boolean}
 */
export function satisfies(installed, wanted) {
  return Object.entries(wanted).every(([path, { version, optional, hasInstallScript, os }]) => {
    const found = installed[path]
    const mayBeAbsent = optional === true && (!hasInstallScript || os !== undefined)
    return path === '' || (found ? found.version === version : mayBeAbsent)
  })
}

/**
 * @param {string} lockfile
 * @returns {PackageList}
 */
function readPackageList(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {}
}
