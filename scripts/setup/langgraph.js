import { join } from 'node:path'
import { ROOT } from './paths.js'

const LANGGRAPH = join(ROOT, 'scripts/setup/langgraph-on-electron.js')

/** A reload would cut off runs, and leave the helpers in out/ as they were. */
const DEFAULTS = ['--host', '127.0.0.1', '--no-browser', '--no-reload']

/** The server reads these before any of Footnote's code runs, and would upload every run. */
const TRACING = /^LANG(CHAIN|SMITH)_TRACING/

/**
 * What to give Electron so that it runs LangGraph's server. It is Electron's Node since better-sqlite3 crashes on Node 20.
 * @param {string[]} options Those of `langgraphjs dev`.
 * @param {NodeJS.ProcessEnv} variables
 * @returns {{ args: string[], env: NodeJS.ProcessEnv }}
 */
export function serverCommand(options, variables) {
  const untraced = Object.fromEntries(Object.entries(variables).filter(([name]) => !TRACING.test(name)))
  return {
    args: [LANGGRAPH, 'dev', ...DEFAULTS, ...options],
    env: { ...untraced, ELECTRON_RUN_AS_NODE: '1', LANGGRAPH_CLI_NO_ANALYTICS: '1' },
  }
}
