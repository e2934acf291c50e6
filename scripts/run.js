// Usage: run.js FILE.ts [ITS ARGUMENTS]. Runs a tool of the project on Electron's Node, where the user typed the command.
import { join } from 'node:path'
import { bundle } from './setup/bundle.js'
import { nodeEnvironment } from './setup/electron.js'
import { useCheckoutsEnvFile } from './setup/env-file.js'
import { ROOT, userDirectory } from './setup/paths.js'
import { run } from './setup/processes.js'
import { runScript } from './setup/script.js'
import { setUp } from './setup/set-up.js'

await runScript(async () => {
  const [file = '', ...args] = process.argv.slice(2)
  const { executable } = await setUp()
  useCheckoutsEnvFile()
  return run(executable, [await bundle(join(ROOT, file)), ...args], { cwd: userDirectory(), env: nodeEnvironment() })
})
