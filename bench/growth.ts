// Whether the cost of reading a file grows in step with its length. Each file is read in a process of its own.
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { z } from 'zod'
import { readDocumentAt } from '../src/main/documents/read-document'
import { scratchFolder } from './support/data'
import { report } from './support/figures'

const [SHORT, LONG] = [3e6, 12e6]
/** A file's opening, and the piece that repeats after it. */
const SHAPES: [name: string, head: string, piece: (index: number) => string][] = [
  ['table.csv', 'Mill,Sacks,State\n', (index) => `Mill ${index},${index % 977},in repair\n`],
  [
    'table.md',
    '| Mill | Sacks | State |\n|---|---|---|\n',
    (index) => `| Mill ${index} | ${index % 977} | in repair |\n`,
  ],
  ['list.md', '', (index) => `- Mill ${index} ground ${index % 977} sacks of corn.\n`],
  ['quote.md', '', (index) => `> Mill ${index} ground ${index % 977} sacks of corn.\n`],
]
const costSchema = z.object({ seconds: z.number(), megabytes: z.number() })

async function printCost(path: string): Promise<void> {
  const outcome = await readDocumentAt({ path, name: basename(path), password: null })
  if (!outcome.ok) throw new Error(outcome.reason)
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage()
  console.log(JSON.stringify({ seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 }))
}

function costOf(name: string, content: string): z.infer<typeof costSchema> {
  const path = join(scratchFolder(), name)
  writeFileSync(path, content)
  const printed = execFileSync(process.execPath, [process.argv[1] ?? '', '--read', path], { encoding: 'utf8' })
  return costSchema.parse(JSON.parse(printed))
}

if (process.argv[2] === '--read') await printCost(process.argv[3] ?? '')
else {
  for (const [name, head, piece] of SHAPES) {
    const make = (bytes: number): string => {
      let text = head
      for (let index = 0; text.length < bytes; index++) text += piece(index)
      return text
    }
    const [short, long] = [costOf(name, make(SHORT)), costOf(name, make(LONG))]
    report(
      (['seconds', 'megabytes'] as const).map((key) => ({
        measure: `${key === 'seconds' ? 'Processor time' : 'Peak memory'} for ${name} of 12 MB`,
        value: long[key],
        unit: key === 'seconds' ? 's' : 'MB',
        baseline: { name: 'at 3 MB', value: short[key] },
        // In step is 4, and with the square 16.
        target: { of: 'ratio', most: 6 },
      })),
    )
  }
}
