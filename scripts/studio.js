// Usage: studio.js [--env FILE] [OPTIONS OF `langgraphjs dev`]
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { takeEnvOption, useCheckoutsEnvFile } from './setup/env-file.js'
import { serverCommand } from './setup/langgraph.js'
import { ROOT, userDirectory } from './setup/paths.js'
import { run } from './setup/processes.js'
import { runScript } from './setup/script.js'
import { setUp } from './setup/set-up.js'

await runScript(async () => {
  const { executable } = await setUp()
  useCheckoutsEnvFile()
  // The server copies its threads here, and would let the machine's other users read them.
  mkdirSync(join(ROOT, '.langgraph_api'), { recursive: true, mode: 0o700 })
  const { args, env } = serverCommand(takeEnvOption(process.argv.slice(2), userDirectory()), process.env)
  return run(executable, args, { env })
})
