import { join } from 'node:path'
import { bundle } from './setup/bundle.js'
import { nodeEnvironment } from './setup/electron.js'
import { ROOT } from './setup/paths.js'
import { run } from './setup/processes.js'
import { runScript } from './setup/script.js'
import { setUp } from './setup/set-up.js'

await runScript(async () => {
  const { executable } = await setUp()
  return run(executable, [await bundle(join(ROOT, 'testing/releases/freeze.ts'))], { env: nodeEnvironment() })
})
