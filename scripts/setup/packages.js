import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PACKAGES, ROOT } from './paths.js'
import { runQuietly } from './processes.js'
import { say } from './script.js'

/** @typedef {Record<string, { version?: string, optional?: boolean }>} PackageList */

/** @returns {void} */
export function ensurePackages() {
  const wanted = readPackageList(join(ROOT, 'package-lock.json'))
  if (satisfies(readPackageList(join(PACKAGES, '.package-lock.json')), wanted)) return

  say('Installing packages…')
  // No package needs its install script, and better-sqlite3's would ask for a compiler.
  const args = ['ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error']
  const failure = 'The packages could not be installed. Check your connection to the npm registry, and try again.'
  // On Windows, npm is a batch file, which only a shell can start.
  if (process.platform === 'win32') runQuietly(failure, `npm ${args.join(' ')}`, [], { shell: true })
  else runQuietly(failure, 'npm', args)
}

/**
 * An optional package may be absent, since most are for other platforms.
 * @param {PackageList} installed
 * @param {PackageList} wanted
 * @returns {boolean}
 */
export function satisfies(installed, wanted) {
  return Object.entries(wanted).every(([path, { version, optional }]) => {
    const found = installed[path]
    return path === '' || (found ? found.version === version : optional === true)
  })
}

/**
 * @param {string} lockfile
 * @returns {PackageList}
 */
function readPackageList(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {}
}
