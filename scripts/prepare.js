// npm runs this before it packs Footnote, and so also when it installs from a git address.
import { existsSync } from 'node:fs'
import { ELECTRON_VITE, ensureBuild } from './setup/build.js'
import { runScript, SetupError } from './setup/script.js'
import { setUpPackages } from './setup/set-up.js'

await runScript(async () => {
  // npm would link to its temporary clone, delete that, and report success.
  if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
    throw new SetupError('npm cannot install from git with --global. Run "npm pack ADDRESS", and install that file.')
  }
  if (!existsSync(ELECTRON_VITE)) await setUpPackages()
  ensureBuild()
  return 0
})
