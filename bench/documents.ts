// Scores `footnote read` on a folder of documents with known phrases, and times it against pdftotext.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { z } from 'zod'

const LAUNCHER = resolve(import.meta.dirname, '../bin/footnote.js')
/** The PDFs are read this many times over, so that the figure is of reading rather than of starting up. */
const TIMING_ROUNDS = 3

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
  state: 'right' | 'wrong' | 'not read yet'
  detail: string
}

function parseLines<Row>(text: string, schema: z.ZodType<Row>): Row[] {
  return text
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => schema.parse(JSON.parse(line)))
}

function read(files: string[], password?: string): Reading[] {
  const args = [LAUNCHER, 'read', ...files, '--json', ...(password === undefined ? [] : ['--password', password])]
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 2 ** 30 })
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
  if (error !== null) {
    if (expected.needs_ocr) return { state: 'not read yet', detail: 'needs OCR' }
    return error.includes('Footnote reads ') ? { state: 'not read yet', detail: '' } : { state: 'wrong', detail: error }
  }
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

function compareSpeed(pdfs: Reading[]): void {
  const rounds = Array.from({ length: TIMING_ROUNDS }, () => pdfs).flat()
  const files = rounds.map(({ source }) => source)
  const pages = rounds.reduce((sum, reading) => sum + reading.pages.length, 0)
  const ours = pages / secondsFor(() => read(files))
  console.log(`\nText PDFs, ${pages} pages, start-up included: ${ours.toFixed(0)} pages/s`)
  if (spawnSync('pdftotext', ['-v']).error) return console.log('Install pdftotext (Poppler) for a baseline.')
  const baseline =
    pages / secondsFor(() => files.forEach((file) => spawnSync('pdftotext', [file, '-'], { stdio: 'ignore' })))
  console.log(`pdftotext: ${baseline.toFixed(0)} pages/s; ratio ${(ours / baseline).toFixed(2)}`)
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
  for (const { expected, detail } of group) console.log(`  ${basename(expected.file)}  ${detail}`.trimEnd())
}
const pdfs = results.filter(
  ({ expected, reading }) => /\.pdf$/i.test(expected.file) && !expected.password && !reading.error,
)
if (pdfs.length > 0) compareSpeed(pdfs.map(({ reading }) => reading))
process.exitCode = results.some(({ state }) => state === 'wrong') ? 1 : 0
