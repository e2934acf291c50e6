import { existsSync, readdirSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { bundle } from './setup/bundle.js'
import { nodeEnvironment } from './setup/electron.js'
import { ROOT, userDirectory } from './setup/paths.js'
import { run } from './setup/processes.js'
import { runScript, say, SetupError } from './setup/script.js'
import { setUp } from './setup/set-up.js'

const BENCH = join(ROOT, 'bench')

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
    const status = await run(executable, [await bundle(join(BENCH, `${name}.ts`)), folder], { env: nodeEnvironment() })
    if (status !== 0) return status
  }
  return 0
})
