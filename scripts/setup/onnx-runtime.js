import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { findPackage, installPackages } from './packages.js'
import { ROOT, RUNTIME } from './paths.js'
import { say, SetupError } from './script.js'

const NAME = 'onnxruntime-node'

/**
 * On x64 Linux, the install script of the search and checking models' runtime downloads CUDA libraries, which Footnote
 * does not use. If that fails, npm drops the package without a word. This installs it again, without the script.
 * @returns {string | null} A NODE_PATH on which it is found, or null if none is needed.
 */
export function restoreOnnxRuntime() {
  if (findPackage(NAME) !== null || process.env.FOOTNOTE_LOCAL_MODELS === 'off') return null
  const range = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).optionalDependencies[NAME]
  const folder = join(RUNTIME, `${NAME}-${range.replace(/^\D+/, '')}`)
  if (!existsSync(folder)) installOnce(`${NAME}@${range}`, folder)
  return [join(folder, 'node_modules'), process.env.NODE_PATH].filter(Boolean).join(delimiter)
}

/**
 * A failure leaves the folder empty, so that later starts do not wait for the same failure.
 * @param {string} spec
 * @param {string} folder
 * @returns {void}
 */
function installOnce(spec, folder) {
  say('Installing the runtime of the search and checking models…')
  const staging = `${folder}.partial`
  rmSync(staging, { recursive: true, force: true })
  mkdirSync(staging, { recursive: true })
  writeFileSync(join(staging, 'package.json'), '{}')
  try {
    installPackages(['install', spec, '--fetch-retries=0'], staging)
    removeOtherPlatforms(join(staging, 'node_modules', NAME, 'bin'))
    renameSync(staging, folder)
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    rmSync(staging, { recursive: true, force: true })
    mkdirSync(folder)
    say(`npm could not install ${spec}, so search goes by keyword alone. To try again, delete ${folder}.`)
  }
}

/**
 * @param {string} binaries Laid out as API/PLATFORM/ARCHITECTURE.
 * @returns {void}
 */
function removeOtherPlatforms(binaries) {
  for (const path of readdirSync(binaries, { recursive: true, encoding: 'utf8' })) {
    const [, platform, arch] = path.split(/[\\/]/)
    const isForeign = arch !== undefined && (platform !== process.platform || arch !== process.arch)
    if (isForeign) rmSync(join(binaries, path), { recursive: true, force: true })
  }
}
