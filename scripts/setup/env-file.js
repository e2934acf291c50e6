// Footnote reads its variables from the file that FOOTNOTE_ENV names, and from no other.
import { statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { ROOT } from './paths.js'
import { SetupError } from './script.js'

/**
 * For npm's scripts. The checkout's `.env` is as trusted as its code; that of the working directory is not.
 * @returns {void}
 */
export function useCheckoutsEnvFile() {
  const path = join(ROOT, '.env')
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) process.env.FOOTNOTE_ENV ||= path
}

/**
 * Applies `--env FILE` for the window or the server, which do not parse it as a command does.
 * @param {string[]} args
 * @param {string} directory Where they were typed.
 * @returns {string[]} The other arguments.
 */
export function takeEnvOption(args, directory) {
  const at = args.findIndex((arg) => /^--env(=|$)/.test(arg))
  if (at < 0) return args
  const isJoined = args[at] !== '--env'
  const path = isJoined ? args[at]?.slice('--env='.length) : args[at + 1]
  if (!path) throw new SetupError('--env needs a file, as in: --env .env')
  process.env.FOOTNOTE_ENV = resolve(directory, path)
  return args.toSpliced(at, isJoined ? 1 : 2)
}
