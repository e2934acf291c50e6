// Usage: studio.js [OPTIONS OF `langgraphjs dev`]
import { serverCommand } from './setup/langgraph.js'
import { run } from './setup/processes.js'
import { runScript } from './setup/script.js'
import { setUp } from './setup/set-up.js'

await runScript(async () => {
  const { executable } = await setUp()
  const { args, env } = serverCommand(process.argv.slice(2), process.env)
  return run(executable, args, { env })
})
