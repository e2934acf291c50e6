import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { missesTarget, renderTable } from './bench/table.js'
import { bundle } from './setup/bundle.js'
import { nodeEnvironment } from './setup/electron.js'
import { useCheckoutsEnvFile } from './setup/env-file.js'
import { ROOT, userDirectory } from './setup/paths.js'
import { run } from './setup/processes.js'
import { runScript, say, SetupError } from './setup/script.js'
import { setUp } from './setup/set-up.js'

const BENCH = join(ROOT, 'bench')

await runScript(async () => {
  const [data, ...wanted] = process.argv.slice(2)
  const names = readdirSync(BENCH)
    .filter((file) => file.endsWith('.ts'))
    .map((file) => basename(file, '.ts'))
  if (data === undefined || wanted.some((name) => !names.includes(name))) {
    say(`Usage: npm run bench -- DATA_FOLDER [${names.join(' | ')}]…`)
    return 2
  }
  const folder = resolve(userDirectory(), data)
  if (!existsSync(folder)) throw new SetupError(`There is no ${folder}. Give the folder of the benchmarks’ data.`)

  const { executable } = await setUp()
  useCheckoutsEnvFile()
  /** @type {import('./bench/table.js').Row[]} */
  const rows = []
  /** @type {string[]} */
  const failed = []
  for (const benchmark of wanted.length > 0 ? wanted : names) {
    say(`\n── ${benchmark} ──`)
    const script = await bundle(join(BENCH, `${benchmark}.ts`))
    const figures = join(dirname(script), 'figures.jsonl')
    writeFileSync(figures, '')
    // Its details go to standard error, which leaves the table alone on standard output.
    const env = { ...nodeEnvironment(), ELECTRON_EXEC_PATH: executable, BENCH_FIGURES: figures }
    const status = await run(executable, [script, folder], { env, stdio: ['inherit', 2, 2] })
    const lines = readFileSync(figures, 'utf8').split('\n').filter(Boolean)
    rows.push(...lines.map((line) => ({ benchmark, ...JSON.parse(line) })))
    if (status !== 0 || lines.length === 0) failed.push(benchmark)
  }
  console.log(`\n${renderTable(rows)}`)
  if (failed.length > 0) say(`\nThese failed, and their output above says why: ${failed.join(', ')}.`)
  return failed.length > 0 || rows.some(missesTarget) ? 1 : 0
})
