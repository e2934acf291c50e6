import { ELECTRON_VITE } from './setup/build.js'
import { windowEnvironment } from './setup/electron.js'
import { requireDisplay } from './setup/launch.js'
import { isRoot, run } from './setup/processes.js'
import { runScript } from './setup/script.js'
import { setUpElectron } from './setup/set-up.js'

await runScript(async () => {
  const electron = await setUpElectron()
  requireDisplay('npm start --')
  const args = ['dev', '--watch', ...(isRoot() ? ['--noSandbox'] : []), ...process.argv.slice(2)]
  return run(process.execPath, [ELECTRON_VITE, ...args], { env: windowEnvironment(electron) })
})
