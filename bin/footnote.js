#!/usr/bin/env node
import { existsSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { findElectron } from '../scripts/setup/electron.js'
import { CLI, launch, typedPath } from '../scripts/setup/launch.js'
import { ROOT } from '../scripts/setup/paths.js'
import { runScript, SetupError } from '../scripts/setup/script.js'

await runScript(() => {
  const electron = findElectron()
  if (!electron || !existsSync(CLI)) {
    throw new SetupError(`Footnote is not set up yet. Run "npm run setup" in ${ROOT}, and try again.`)
  }
  const isInstalledCommand = !process.argv[1]?.endsWith('.js')
  const invocation = isInstalledCommand ? 'footnote' : `node ${typedPath(fileURLToPath(import.meta.url))}`
  return launch(electron, process.argv.slice(2), invocation)
})
