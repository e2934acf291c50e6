import { existsSync, readdirSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { nodeEnvironment } from './setup/electron.js'
import { ROOT, RUNTIME, userDirectory } from './setup/paths.js'
import { run } from './setup/processes.js'
import { runScript, say, SetupError } from './setup/script.js'
import { setUp } from './setup/set-up.js'

const BENCH = join(ROOT, 'bench')

/**
 * Type stripping alone cannot follow the imports of src, and this measures the code as it ships.
 * @param {string} name
 * @returns {Promise<string>} The script to run.
 */
async function bundle(name) {
  // Not there until set-up has installed it.
  const { build } = await import('vite')
  const outDir = join(RUNTIME, 'bench', name)
  await build({
    root: ROOT,
    configFile: false,
    logLevel: 'warn',
    resolve: { alias: { '@shared': join(ROOT, 'src/shared'), '@testing': join(ROOT, 'testing') } },
    define: { 'import.meta.dirname': JSON.stringify(BENCH) },
    build: { ssr: join(BENCH, `${name}.ts`), outDir, target: 'esnext' },
  })
  return join(outDir, `${name}.js`)
}

await runScript(async () => {
  const [data, wanted] = process.argv.slice(2)
  const names = readdirSync(BENCH)
    .filter((file) => file.endsWith('.ts'))
    .map((file) => basename(file, '.ts'))
  if (data === undefined || (wanted !== undefined && !names.includes(wanted))) {
    say(`Usage: npm run bench -- DATA_FOLDER [${names.join(' | ')}]`)
    return 2
  }
  const folder = resolve(userDirectory(), data)
  if (!existsSync(folder)) throw new SetupError(`There is no ${folder}. Give the folder of the benchmarks’ data.`)

  const { executable } = await setUp()
  for (const name of wanted === undefined ? names : [wanted]) {
    say(`\n${name}`)
    const status = await run(executable, [await bundle(name), folder], { env: nodeEnvironment() })
    if (status !== 0) return status
  }
  return 0
})
