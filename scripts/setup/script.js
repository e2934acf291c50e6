/** A failure whose message names the cause and the way out. */
export class SetupError extends Error {}

/**
 * Standard output is left to the command that follows set-up, which may be asked for JSON.
 * @param {string} message
 * @returns {void}
 */
export function say(message) {
  process.stderr.write(`${message}\n`)
}

/**
 * @param {() => Promise<number>} main Resolves to the exit status.
 * @returns {Promise<void>}
 */
export async function runScript(main) {
  try {
    process.exitCode = await main()
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    say(error.message)
    process.exitCode = 1
  }
}
