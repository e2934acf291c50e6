// Usage: check.js [lint | format | types | unit | e2e] [ARGUMENTS FOR THAT TOOL]. With no name, runs every check
// but the end-to-end tests that are tagged @slow.
import { join } from 'node:path'
import { nodeEnvironment, windowEnvironment } from './setup/electron.js'
import { PACKAGES } from './setup/paths.js'
import { run } from './setup/processes.js'
import { runScript, say, SetupError } from './setup/script.js'
import { setUp, setUpPackages } from './setup/set-up.js'
import { ensureVirtualDisplay } from './setup/system-packages.js'

const KNIP = 'knip/bin/knip.js'
const OXLINT = 'oxlint/bin/oxlint'
const PRETTIER = 'prettier/bin/prettier.cjs'
const TSC = 'typescript/bin/tsc'

/** @type {Record<string, (args: string[]) => Promise<number>>} Each resolves to an exit status. */
const TASKS = {
  async lint(args) {
    const statuses = await Promise.all([
      runTool(OXLINT, ['--type-aware', '--report-unused-disable-directives', ...args]),
      runTool(PRETTIER, ['--check', '.']),
      runTool(KNIP, ['--no-progress', '--treat-config-hints-as-errors']),
    ])
    return Math.max(...statuses)
  },
  format: (args) => runTool(PRETTIER, ['--write', '--log-level=warn', ...(args.length > 0 ? args : ['.'])]),
  types: async () => (await runTool(TSC, ['-p', '.'])) || runTool(TSC, ['-p', 'scripts']),
  unit: runUnitTests,
  e2e: runEndToEndTests,
}

/**
 * @param {string} tool
 * @param {string[]} args
 * @returns {Promise<number>}
 */
function runTool(tool, args) {
  return run(process.execPath, [join(PACKAGES, tool), ...args])
}

/**
 * On Electron's Node: it is what users get, and better-sqlite3 crashes on Node 20.
 * @param {string[]} args
 * @returns {Promise<number>}
 */
async function runUnitTests(args) {
  const { executable } = await setUp()
  return run(executable, [join(PACKAGES, 'vitest/vitest.mjs'), 'run', ...args], { env: nodeEnvironment() })
}

/**
 * @param {string[]} args
 * @returns {Promise<number>}
 */
async function runEndToEndTests(args) {
  const env = windowEnvironment(await setUp())
  if (process.platform === 'linux') ensureVirtualDisplay()
  return run(process.execPath, [join(PACKAGES, '@playwright/test/cli.js'), 'test', ...args], { env })
}

/** @returns {Promise<number>} */
async function runAll() {
  // The rest of the set-up mostly waits for downloads, so the checks that need none of it run meanwhile.
  const settingUp = run(process.execPath, [join(import.meta.dirname, 'setup.js')])
  for (const [name, task] of Object.entries(TASKS).filter(([one]) => one !== 'format')) {
    const problem = name === 'unit' ? await settingUp : 0
    if (problem !== 0) return problem
    say(`\n── ${name} ──`)
    const status = await task(name === 'e2e' ? ['--grep-invert', '@slow'] : [])
    if (status !== 0) return settingUp.then(() => status)
  }
  return 0
}

await runScript(async () => {
  const [wanted, ...args] = process.argv.slice(2)
  await setUpPackages()
  if (wanted === undefined) return runAll()
  const task = TASKS[wanted]
  if (!task) throw new SetupError(`To pick tests, use "npm run test:unit -- …" or "npm run test:e2e -- …".`)
  return task(args)
})
