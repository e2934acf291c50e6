import { join } from 'node:path'
import { createServer, createServerModuleRunner } from 'vite'
import { ROOT } from './setup/paths.js'

// Node alone cannot run the source: it knows neither the aliases nor imports without an extension.
const vite = await createServer({
  root: ROOT,
  configFile: join(ROOT, 'vitest.config.ts'),
  server: { middlewareMode: true, ws: false, watch: null },
  optimizeDeps: { noDiscovery: true },
})
try {
  await createServerModuleRunner(vite.environments.ssr, { hmr: false }).import(String(process.argv[2]))
} finally {
  await vite.close()
}
