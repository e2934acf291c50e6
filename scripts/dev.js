import { ELECTRON_VITE } from './setup/build.js'
import { windowEnvironment } from './setup/electron.js'
import { takeEnvOption, useCheckoutsEnvFile } from './setup/env-file.js'
import { requireDisplay } from './setup/launch.js'
import { userDirectory } from './setup/paths.js'
import { isRoot, run } from './setup/processes.js'
import { runScript } from './setup/script.js'
import { setUpElectron } from './setup/set-up.js'

await runScript(async () => {
  const electron = await setUpElectron()
  requireDisplay('npm start --')
  useCheckoutsEnvFile()
  const options = takeEnvOption(process.argv.slice(2), userDirectory())
  const args = ['dev', '--watch', ...(isRoot() ? ['--noSandbox'] : []), ...options]
  return run(process.execPath, [ELECTRON_VITE, ...args], { env: windowEnvironment(electron) })
})
