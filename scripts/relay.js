import { join, resolve } from 'node:path'
import { bundle } from './setup/bundle.js'
import { nodeEnvironment } from './setup/electron.js'
import { ROOT, userDirectory } from './setup/paths.js'
import { run } from './setup/processes.js'
import { runScript, say } from './setup/script.js'
import { setUp } from './setup/set-up.js'

await runScript(async () => {
  const [folder] = process.argv.slice(2)
  if (folder === undefined) {
    say('Usage: npm run relay -- FOLDER')
    return 2
  }
  const { executable } = await setUp()
  const script = await bundle(join(ROOT, 'testing', 'relay-server.ts'))
  return run(executable, [script, resolve(userDirectory(), folder)], { env: nodeEnvironment() })
})
