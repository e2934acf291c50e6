import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { OUT, PACKAGES, ROOT } from './paths.js'
import { runQuietly } from './processes.js'
import { say } from './script.js'

export const ELECTRON_VITE = join(PACKAGES, 'electron-vite/bin/electron-vite.js')

/** Any other build, such as that of `npm run dev`, empties this folder and so removes the stamp. */
const STAMP = join(OUT, 'main/sources.sha256')
const CONFIGURATION = [
  'electron.vite.config.ts',
  'scripts/workspace-chunks.js',
  'tsconfig.json',
  'package.json',
  'package-lock.json',
]

/** @returns {void} */
export function ensureBuild() {
  const fingerprint = fingerprintSources(ROOT)
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === fingerprint) return
  say('Building…')
  rmSync(STAMP, { force: true })
  runQuietly('The build failed.', process.execPath, [ELECTRON_VITE, 'build', '--logLevel', 'warn'])
  writeFileSync(STAMP, fingerprint)
}

/**
 * @param {string} root
 * @returns {string}
 */
export function fingerprintSources(root) {
  const sources = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
    .map((path) => join('src', path))
    .filter((path) => !/\.test\.tsx?$/.test(path) && statSync(join(root, path), { throwIfNoEntry: false })?.isFile())
  const hash = createHash('sha256')
  for (const path of [...CONFIGURATION, ...sources.sort()]) {
    hash.update(`\0${path}\0`).update(readFileSync(join(root, path)))
  }
  return hash.digest('hex')
}
