#!/usr/bin/env node
import { existsSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { findElectron } from '../scripts/setup/electron.js'
import { CLI, launch, typedPath } from '../scripts/setup/launch.js'
import { IS_CHECKOUT, ROOT } from '../scripts/setup/paths.js'
import { runScript, SetupError } from '../scripts/setup/script.js'
import { setUpInstalled } from '../scripts/setup/set-up.js'

await runScript(async () => {
  const args = process.argv.slice(2)
  if (!IS_CHECKOUT) {
    if (!existsSync(CLI)) throw new SetupError('Footnote was installed unbuilt. Install it without --ignore-scripts.')
    return launch(await setUpInstalled(), args, 'footnote')
  }

  const electron = findElectron()
  if (!electron || !existsSync(CLI)) {
    throw new SetupError(`Footnote is not set up yet. Run "npm run setup" in ${ROOT}, and try again.`)
  }
  const isLinked = !process.argv[1]?.endsWith('.js')
  return launch(electron, args, isLinked ? 'footnote' : `node ${typedPath(fileURLToPath(import.meta.url))}`)
})
