// Usage: test-package.js PROGRAM [PLAYWRIGHT'S ARGUMENTS]
import { existsSync, realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { PACKAGES, userDirectory } from './setup/paths.js'
import { run } from './setup/processes.js'
import { runScript, say, SetupError } from './setup/script.js'
import { setUpPackages } from './setup/set-up.js'
import { ensureVirtualDisplay } from './setup/system-packages.js'

const PLAYWRIGHT = join(PACKAGES, '@playwright/test/cli.js')

await runScript(async () => {
  const [given, ...args] = process.argv.slice(2)
  if (given === undefined) {
    say('Usage: npm run test:package -- PROGRAM, such as /opt/Footnote/footnote-desktop')
    return 2
  }
  const program = resolve(userDirectory(), given)
  if (!existsSync(program)) throw new SetupError(`There is no ${program}. Build it with "npm run package".`)

  // Set-up writes to the checkout, which may be another user's.
  if (!existsSync(PLAYWRIGHT)) await setUpPackages()
  if (process.platform === 'linux') ensureVirtualDisplay()
  return run(process.execPath, [PLAYWRIGHT, 'test', '--config', 'e2e/packaged', ...args], {
    env: { ...process.env, PACKAGED_PROGRAM: realpathSync(program) },
  })
})
