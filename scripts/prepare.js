// npm runs this before it packs Footnote, and so also when it installs from a git address.
import { existsSync } from 'node:fs'
import { ELECTRON_VITE, ensureBuild } from './setup/build.js'
import { runScript } from './setup/script.js'
import { setUpPackages } from './setup/set-up.js'

await runScript(async () => {
  if (!existsSync(ELECTRON_VITE)) await setUpPackages()
  ensureBuild()
  return 0
})
