import { spawnSync } from 'node:child_process'
import { isOnPath, isRoot, runQuietly } from './processes.js'
import { say, SetupError } from './script.js'

/** The package names for each package manager. */
const LIBRARIES = {
  apt: ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libudev1', 'fonts-dejavu-core'],
  dnf: ['gtk3', 'nss', 'alsa-lib', 'mesa-libgbm', 'dejavu-sans-fonts'],
  pacman: ['gtk3', 'nss', 'alsa-lib', 'mesa', 'ttf-dejavu'],
}
const VIRTUAL_DISPLAY = {
  apt: ['xvfb'],
  dnf: ['xorg-x11-server-Xvfb'],
  pacman: ['xorg-server-xvfb'],
}

/**
 * Electron loads these even as a plain Node.
 * @param {import('./electron.js').Electron} electron
 * @returns {void}
 */
export function ensureLibraries({ executable }) {
  if (process.platform !== 'linux') return
  ensure('Electron needs', LIBRARIES, () => {
    const listing = spawnSync('ldd', [executable], { encoding: 'utf8' }).stdout ?? ''
    return [...new Set(listing.match(/\S+(?= => not found)/g))]
  })
}

/** @returns {void} */
export function ensureVirtualDisplay() {
  ensure('The tests need', VIRTUAL_DISPLAY, () => (isOnPath('Xvfb') ? [] : ['Xvfb']))
}

/**
 * @param {string} whoNeeds
 * @param {typeof LIBRARIES} packages
 * @param {() => string[]} findMissing
 * @returns {void}
 */
function ensure(whoNeeds, packages, findMissing) {
  if (findMissing().length === 0) return
  if (isRoot() && isOnPath('apt-get')) installWithApt(packages.apt)
  const missing = findMissing()
  if (missing.length === 0) return
  throw new SetupError(`${whoNeeds} ${missing.join(', ')}, which this system lacks. ${installAdvice(packages)}`)
}

/**
 * @param {string[]} packages
 * @returns {void}
 */
function installWithApt(packages) {
  say(`Installing system packages: ${packages.join(' ')}…`)
  // One dead source fails the update, though the others may hold all that is needed.
  spawnSync('apt-get', ['update'], { stdio: 'ignore' })
  const args = ['install', '-y', '--no-install-recommends', ...packages.map(aptName)]
  runQuietly(`This failed: apt-get ${args.join(' ')}`, 'apt-get', args, {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  })
}

/**
 * Debian 13 and Ubuntu 24.04 renamed some libraries.
 * @param {string} name
 * @returns {string}
 */
function aptName(name) {
  return spawnSync('apt-cache', ['show', `${name}t64`], { stdio: 'ignore' }).status === 0 ? `${name}t64` : name
}

/**
 * @param {typeof LIBRARIES} packages
 * @returns {string}
 */
function installAdvice({ apt, dnf, pacman }) {
  const lead = `Run this, and try again:\n\n  ${isRoot() ? '' : 'sudo '}`
  if (isOnPath('apt-get')) return `${lead}apt-get install ${apt.map(aptName).join(' ')}`
  if (isOnPath('dnf')) return `${lead}dnf install ${dnf.join(' ')}`
  if (isOnPath('pacman')) return `${lead}pacman -S --needed ${pacman.join(' ')}`
  return `Install what Debian calls ${apt.join(', ')}, and try again.`
}
