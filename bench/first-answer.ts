// How soon is the first question answered over a folder of filings that Footnote has never seen? Each figure is the whole
// command's time, from an empty data folder, in quotes and by keywords.
import { join } from 'node:path'
import { z } from 'zod'
import { footnote } from './support/cli'
import { readLines, scratchFolder } from './support/data'
import { noFaults, report } from './support/figures'

/** Of the questions, in their file's order. */
const EVERY = 8
const data = z.string().parse(process.argv.at(-1))
const folder = join(data, 'filings/files')
const questions = readLines(join(data, 'filings/questions.jsonl'), z.object({ text: z.string(), file: z.string() }))
const answerSchema = z.object({ coverage: z.array(z.object({ source: z.string(), state: z.string() })) })

function time(args: string[]): { seconds: number; stdout: string } {
  const startedAt = performance.now()
  const { stdout } = footnote(process.cwd(), scratchFolder(), [...args, '--folder', folder, '--json'])
  return { seconds: Number(((performance.now() - startedAt) / 1000).toFixed(2)), stdout }
}

const COMMANDS = { Ask: ['ask'], Research: ['research', '--depth', 'quick', '--yes'] }
const rows = questions
  .filter((_, index) => index % EVERY === 0)
  .flatMap(({ text, file }, index) =>
    Object.entries(COMMANDS)
      .filter(([kind]) => kind === 'Ask' || index % 2 === 0)
      .map(([kind, command]) => {
        const { seconds, stdout } = time([...command, text])
        const { coverage } = answerSchema.parse(JSON.parse(stdout))
        return {
          kind,
          file,
          seconds,
          isRight: coverage.find(({ source }) => source === join(folder, file))?.state === 'cited',
        }
      }),
  )
console.table(rows)

const baseline = { name: 'indexing all', value: time(['search', 'revenue']).seconds }
const secondsOf = (kind: string): number[] =>
  rows.flatMap((row) => (row.kind === kind ? row.seconds : [])).toSorted((a, b) => a - b)
report([
  ...Object.keys(COMMANDS).map((kind) => ({
    measure: `${kind}: first cited answer, median`,
    value: secondsOf(kind)[Math.floor(secondsOf(kind).length / 2)] ?? NaN,
    unit: 's',
    baseline,
    target: { of: 'ratio', most: 0.2 } as const,
  })),
  { measure: 'Ask: first cited answer, slowest', value: secondsOf('Ask').at(-1) ?? NaN, unit: 's', baseline },
  noFaults('Answers that do not cite the right filing', rows.filter(({ isRight }) => !isRight).length),
])
