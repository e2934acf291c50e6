import { spawn, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { constants } from 'node:os'
import { delimiter, join } from 'node:path'
import { ROOT } from './paths.js'
import { SetupError } from './script.js'

/** @type {NodeJS.Signals[]} */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']

/**
 * Runs a program on this terminal, passing signals on to it.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>} Its exit status or, as a shell has it, 128 plus the signal that ended it.
 */
export function run(command, args, options = {}) {
  const child = spawn(command, args, { cwd: ROOT, stdio: 'inherit', ...options })
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => {
    // A Windows console signals the child itself, and `kill` there gives it no time to close.
    if (process.platform !== 'win32') child.kill(signal)
  }
  for (const signal of STOP_SIGNALS) process.on(signal, forward)
  return new Promise((resolve, reject) => {
    child.once('error', (error) => reject(new SetupError(`Could not start ${command}: ${error.message}`)))
    child.once('exit', (status, signal) => resolve(signal ? 128 + constants.signals[signal] : (status ?? 1)))
  }).finally(() => {
    for (const signal of STOP_SIGNALS) process.off(signal, forward)
  })
}

/**
 * Runs one step of set-up, whose output is shown only if it fails.
 * @param {string} failure What to say then.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {string} Its standard output.
 */
export function runQuietly(failure, command, args, options = {}) {
  const result = spawnSync(command, args, { cwd: ROOT, maxBuffer: 2 ** 26, ...options, encoding: 'utf8' })
  if (result.status === 0) return result.stdout
  const output = [result.stdout, result.stderr, result.error?.message].filter(Boolean).join('\n').trim()
  throw new SetupError(`${output}\n\n${failure}`.trim())
}

/**
 * @param {string} program
 * @returns {boolean}
 */
export function isOnPath(program) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)))
}

/** @returns {boolean} */
export function isRoot() {
  return process.getuid?.() === 0
}
