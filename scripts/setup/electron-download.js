import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { condaProgram, installFromConda } from './electron-conda.js'
import { electronPackage, findElectron } from './electron.js'
import { say, SetupError } from './script.js'

const DOWNLOAD_LIMIT_MS = 15 * 60_000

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

/** @returns {string | null} Why it failed. An unreachable server fails within ten seconds. */
function downloadOfficial() {
  const folder = electronPackage()
  if (folder === null) return 'the electron package is not installed'
  const usesProxy = Boolean(process.env.HTTPS_PROXY ?? process.env.https_proxy)
  const { status, stderr, error } = spawnSync(process.execPath, [join(folder, 'install.js')], {
    env: usesProxy ? { ...process.env, ELECTRON_GET_USE_PROXY: 'true' } : process.env,
    encoding: 'utf8',
    timeout: DOWNLOAD_LIMIT_MS,
  })
  if (status === 0) return null
  return error?.message ?? /^\w*Error: (.*)/m.exec(stderr)?.[1] ?? 'its installer stopped'
}
