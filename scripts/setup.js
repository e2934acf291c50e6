import { runScript, say } from './setup/script.js'
import { setUp } from './setup/set-up.js'

await runScript(async () => {
  const { executable } = await setUp()
  say(`Footnote is set up, and runs on ${executable}.`)
  return 0
})
