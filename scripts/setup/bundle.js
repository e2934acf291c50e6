import { basename, dirname, join } from 'node:path'
import { ROOT, RUNTIME } from './paths.js'

/**
 * Type stripping alone cannot follow the imports of src, and this measures the code as it ships.
 * @param {string} entry The path of a TypeScript file.
 * @returns {Promise<string>} The script to run.
 */
export async function bundle(entry) {
  const name = basename(entry, '.ts')
  // Not there until set-up has installed it.
  const { build } = await import('vite')
  const outDir = join(RUNTIME, 'bundles', name)
  await build({
    root: ROOT,
    configFile: false,
    logLevel: 'warn',
    resolve: { alias: { '@shared': join(ROOT, 'src/shared'), '@testing': join(ROOT, 'testing') } },
    define: { 'import.meta.dirname': JSON.stringify(dirname(entry)) },
    build: { ssr: entry, outDir, target: 'esnext' },
  })
  return join(outDir, `${name}.js`)
}
