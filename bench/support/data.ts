import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { z } from 'zod'

export function readLines<Row>(path: string, schema: z.ZodType<Row>): Row[] {
  const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean)
  return lines.map((line) => schema.parse(JSON.parse(line)))
}

const scratchRoot = mkdtempSync(join(tmpdir(), 'footnote-bench-'))
process.once('exit', () => rmSync(scratchRoot, { recursive: true, force: true }))

/** A folder that is removed when the benchmark exits. */
export function scratchFolder(): string {
  return mkdtempSync(join(scratchRoot, 'scratch-'))
}

/** Writes each record of a BEIR corpus as a Markdown file named by its id. */
export function corpusAsFolder(corpusPath: string): string {
  const folder = join(scratchFolder(), 'corpus')
  mkdirSync(folder)
  const record = z.object({ _id: z.string(), title: z.string(), text: z.string() })
  for (const { _id, title, text } of readLines(corpusPath, record)) {
    writeFileSync(join(folder, `${_id}.md`), `# ${title}\n\n${text}\n`)
  }
  return folder
}
