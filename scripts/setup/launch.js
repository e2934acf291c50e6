import { readFileSync, statSync } from 'node:fs'
import { constants } from 'node:os'
import { join, relative } from 'node:path'
import { nodeEnvironment, windowEnvironment } from './electron.js'
import { takeEnvOption } from './env-file.js'
import { OUT, ROOT } from './paths.js'
import { isRoot, run } from './processes.js'
import { say, SetupError } from './script.js'

export const CLI = join(OUT, 'main/cli.js')

/** How Chromium ends itself on a fatal error. */
const ABORTED = [constants.signals.SIGTRAP, constants.signals.SIGILL, constants.signals.SIGABRT]

/**
 * Runs a command or, given none, opens the window.
 * @param {import('./electron.js').Electron} electron
 * @param {string[]} args
 * @param {string} invocation What the user typed before the arguments, for the commands that we suggest.
 * @returns {Promise<number>} The exit status.
 */
export function launch(electron, args, invocation) {
  const hasNoCommand = args.length === (args[0] === '--env' ? 2 : args[0]?.startsWith('--env=') ? 1 : 0)
  if (hasNoCommand) {
    takeEnvOption(args, process.cwd())
    return openWindow(electron, invocation)
  }
  return run(electron.executable, [CLI, ...args], {
    cwd: process.cwd(),
    env: { ...nodeEnvironment(), FOOTNOTE_INVOCATION: invocation },
    // The channel carries nothing: its closing tells the command that this process was killed.
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  })
}

/**
 * @param {string} invocation
 * @returns {void}
 */
export function requireDisplay(invocation) {
  if (process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY) return
  const sample = join(ROOT, 'resources/sample')
  const [question] = JSON.parse(readFileSync(join(sample, 'sample.json'), 'utf8')).questions
  throw new SetupError(
    [
      'There is no display, so the window cannot open. The command line needs none. Try it on the sample:',
      `  ${invocation} research "${question}" --folder ${typedPath(join(sample, 'documents'))} --yes`,
      `For the other commands: ${invocation} --help`,
    ].join('\n\n'),
  )
}

/**
 * A path as the user would type it from the working directory.
 * @param {string} path
 * @returns {string}
 */
export function typedPath(path) {
  const nearby = relative(process.cwd(), path) || '.'
  const typed = nearby.startsWith('..') ? path : nearby
  return /^[\w./\\:-]+$/.test(typed) ? typed : `"${typed}"`
}

/**
 * @param {import('./electron.js').Electron} electron
 * @param {string} invocation
 * @returns {Promise<number>}
 */
async function openWindow(electron, invocation) {
  requireDisplay(invocation)
  // Chromium refuses to sandbox root.
  const args = isRoot() ? [ROOT, '--no-sandbox'] : [ROOT]
  const status = await run(electron.executable, args, { cwd: process.cwd(), env: windowEnvironment(electron) })
  if (process.platform === 'linux' && !isRoot() && ABORTED.includes(status - 128)) explainSandbox(electron)
  return status
}

/**
 * @param {import('./electron.js').Electron} electron
 * @returns {void}
 */
function explainSandbox({ folder }) {
  const helper = join(folder, 'chrome-sandbox')
  const stats = statSync(helper, { throwIfNoEntry: false })
  if (!stats || (stats.uid === 0 && (stats.mode & 0o4000) !== 0)) return
  say(
    '\nIf the error above names the sandbox, this system restricts user namespaces, as Ubuntu 24.04 does.\n' +
      'Chromium then needs its sandbox helper to belong to root. Run this once, and try again:\n\n' +
      `  sudo chown root ${typedPath(helper)} && sudo chmod 4755 ${typedPath(helper)}`,
  )
}
