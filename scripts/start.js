import { sep } from 'node:path'
import { useCheckoutsEnvFile } from './setup/env-file.js'
import { launch, typedPath } from './setup/launch.js'
import { ROOT, userDirectory } from './setup/paths.js'
import { runScript } from './setup/script.js'
import { setUp } from './setup/set-up.js'

await runScript(async () => {
  const electron = await setUp()
  useCheckoutsEnvFile()
  process.chdir(userDirectory())
  const isInProject = `${process.cwd()}${sep}`.startsWith(`${ROOT}${sep}`)
  const invocation = isInProject ? 'npm start --' : `npm --prefix ${typedPath(ROOT)} start --`
  return launch(electron, process.argv.slice(2), invocation)
})
