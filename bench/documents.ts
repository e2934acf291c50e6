// Scores `footnote read` on a folder of documents with known phrases, and times indexing against pdftotext.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { z } from 'zod'
import { footnote } from './support/cli'
import { scratchFolder } from './support/data'
import { report } from './support/figures'

const ROOT = resolve(import.meta.dirname, '..')
const PAGES_TIMED = 2000

const expectationSchema = z.object({
  file: z.string(),
  must_contain: z.array(z.string()),
  must_not_contain: z.array(z.string()).default([]),
  page: z.number().optional(),
  password: z.string().optional(),
  needs_ocr: z.boolean().default(false),
})
type Expectation = z.infer<typeof expectationSchema>

const readingSchema = z.object({
  source: z.string(),
  pages: z.array(z.object({ page: z.number().nullable(), text: z.string() })),
  error: z.string().nullable(),
})
type Reading = z.infer<typeof readingSchema>

interface Score {
  state: 'right' | 'wrong'
  detail: string
}

function parseLines<Row>(text: string, schema: z.ZodType<Row>): Row[] {
  return text
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => schema.parse(JSON.parse(line)))
}

function read(files: string[], password?: string): Reading[] {
  const args = ['read', ...files, '--json', ...(password === undefined ? [] : ['--password', password])]
  const { stdout, stderr } = footnote(ROOT, scratchFolder(), args)
  const readings = parseLines(stdout, readingSchema)
  if (readings.length !== files.length) throw new Error(`footnote read failed: ${stderr}`)
  return readings
}

function normalise(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\u00AD\u061C\u200E\u200F\u202A-\u202E\u2060\u2066-\u2069\uFEFF]/g, '')
    .replace(/[\s|]+/g, ' ')
}

function score(expected: Expectation, { pages, error }: Reading): Score {
  if (error !== null) return { state: 'wrong', detail: error }
  const textOf = (some: Reading['pages']): string => normalise(some.map(({ text }) => text).join(' '))
  const onPage = textOf(pages.filter(({ page }) => expected.page === undefined || page === expected.page))
  const faults = [
    ...expected.must_contain.filter((phrase) => !onPage.includes(normalise(phrase))).map((text) => `lacks "${text}"`),
    ...expected.must_not_contain
      .filter((phrase) => textOf(pages).includes(normalise(phrase)))
      .map((text) => `has "${text}"`),
  ]
  return { state: faults.length === 0 ? 'right' : 'wrong', detail: faults.join('; ') }
}

function secondsFor(work: () => void): number {
  const start = performance.now()
  work()
  return (performance.now() - start) / 1000
}

/** A cold search of a new folder, against pdftotext on one file after another. */
function compareSpeed(pdfs: Reading[]): void {
  const pagesInAll = pdfs.reduce((sum, reading) => sum + reading.pages.length, 0)
  const copies = Math.ceil(PAGES_TIMED / pagesInAll)
  const library = scratchFolder()
  const files = pdfs.flatMap(({ source }) =>
    Array.from({ length: copies }, (_, copy) => {
      const path = join(library, `${copy}-${basename(source)}`)
      // Files with the same bytes would be read once.
      writeFileSync(path, Buffer.concat([readFileSync(source), Buffer.from(`\n% copy ${copy}\n`)]))
      return path
    }),
  )
  const pages = pagesInAll * copies
  const search = (): void => {
    const { stdout, stderr } = footnote(ROOT, scratchFolder(), ['search', '--folder', library, 'report', '--json'])
    if (!stdout.includes('.pdf')) throw new Error(`footnote search found nothing: ${stderr}`)
  }
  const ours = pages / secondsFor(search)
  if (spawnSync('pdftotext', ['-v']).error) throw new Error('Install pdftotext (Poppler) for the baseline.')
  const baseline =
    pages / secondsFor(() => files.forEach((file) => spawnSync('pdftotext', [file, '-'], { stdio: 'ignore' })))
  report([
    {
      measure: 'Text PDFs made searchable',
      value: ours,
      unit: 'pages/s',
      baseline: { name: 'pdftotext', value: baseline },
      target: { of: 'ratio', least: 0.7 },
    },
  ])
}

const given = process.argv[2]
const folder = given && [given, join(given, 'documents')].find((path) => existsSync(join(path, 'expected.jsonl')))
if (!folder) {
  console.error('Name the data folder, which holds documents/expected.jsonl: npm run bench -- FOLDER documents')
  process.exit(2)
}

const expectations = parseLines(readFileSync(join(folder, 'expected.jsonl'), 'utf8'), expectationSchema)
const results = [...Map.groupBy(expectations, ({ password }) => password)].flatMap(([password, group]) => {
  const readings = read(
    group.map(({ file }) => resolve(folder, file)),
    password,
  )
  return group.flatMap((expected, index) => {
    const reading = readings[index]
    return reading ? [{ expected, reading, ...score(expected, reading) }] : []
  })
})
for (const [state, group] of Map.groupBy(results, (result) => result.state)) {
  console.log(`${state}: ${group.length} of ${results.length}`)
  for (const { expected, detail } of group) if (detail) console.log(`  ${basename(expected.file)}  ${detail}`)
}
const right = results.filter(({ state }) => state === 'right').length
report([
  {
    measure: `Files of ${results.length} that yield their phrases`,
    value: right,
    target: { of: 'value', least: results.length },
  },
])
const pdfs = results.filter(
  ({ expected, reading }) =>
    /\.pdf$/i.test(expected.file) && !expected.password && !expected.needs_ocr && !reading.error,
)
if (pdfs.length > 0) compareSpeed(pdfs.map(({ reading }) => reading))
