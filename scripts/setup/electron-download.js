import { spawnSync } from 'node:child_process'
import { cpSync, renameSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { delimiter, join } from 'node:path'
import { condaProgram, installFromConda } from './electron-conda.js'
import { electronPackage, findElectron, officialFolder } from './electron.js'
import { RUNTIME } from './paths.js'
import { say, SetupError } from './script.js'

const DOWNLOAD_LIMIT_MS = 15 * 60_000
const INSTALLER = ['install.js', 'package.json', 'checksums.json']

const WAYS_OUT = [
  'Do one of these, and try again:',
  '  - check your connection, or set HTTPS_PROXY',
  '  - set ELECTRON_MIRROR to a mirror of the Electron releases',
  '  - set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds Electron 41 or newer',
  '  - on x64 Linux, install micromamba, mamba or conda, to take Electron from conda-forge',
].join('\n')

/** @returns {import('./electron.js').Electron} */
export function ensureElectron() {
  const installed = findElectron()
  if (installed) return installed

  say('Downloading Electron…')
  const failure = downloadOfficial()
  if (failure !== null) {
    say(`The official download failed (${failure}).`)
    const conda = condaProgram()
    if (conda !== null) installFromConda(conda)
  }
  const electron = findElectron()
  if (!electron) throw new SetupError(`Footnote cannot run without Electron. ${WAYS_OUT}`)
  return electron
}

/**
 * The installer unpacks beside itself, where this user may be unable to write, so a copy of it is run.
 * @returns {string | null} Why it failed. An unreachable server fails within ten seconds.
 */
function downloadOfficial() {
  const staging = join(RUNTIME, 'electron-installer')
  const original = electronPackage()
  rmSync(staging, { recursive: true, force: true })
  for (const file of INSTALLER) cpSync(join(original, file), join(staging, file))
  const usesProxy = Boolean(process.env.HTTPS_PROXY ?? process.env.https_proxy)
  const { status, stderr, error } = spawnSync(process.execPath, [join(staging, 'install.js')], {
    env: {
      ...process.env,
      ...(usesProxy && { ELECTRON_GET_USE_PROXY: 'true' }),
      NODE_PATH: createRequire(join(original, 'install.js')).resolve.paths('electron')?.join(delimiter),
    },
    encoding: 'utf8',
    timeout: DOWNLOAD_LIMIT_MS,
  })
  if (status === 0) {
    rmSync(officialFolder(), { recursive: true, force: true })
    renameSync(join(staging, 'dist'), officialFolder())
  }
  rmSync(staging, { recursive: true, force: true })
  if (status === 0) return null
  return error?.message ?? /^\w*Error: (.*)/m.exec(stderr)?.[1] ?? 'its installer stopped'
}
