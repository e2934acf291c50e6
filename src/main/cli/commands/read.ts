import { access, constants, stat } from 'node:fs/promises'
import { basename, resolve } from 'node:path'
import { createParser } from '../../documents/parser'
import type { Document, Parser } from '../../documents/types'
import { createNodeHost } from '../../node-host'
import { EXIT, type ExitStatus } from '../exit'
import { describeFileProblem } from '../file-problem'
import { type JsonOption, print, printJson, tell, wantsJsonLines } from '../output'
import { oneLine, printable, screenOf, wrap } from '../terminal/text'

interface Options extends JsonOption {
  password?: string
}

interface Reading {
  source: string
  title: string | null
  pages: { page: number | null; text: string }[]
  warning: string | null
  error: string | null
}

export async function run(files: string[], options: Options): Promise<ExitStatus> {
  const parser = createParser(createNodeHost())
  let status: ExitStatus = EXIT.done
  try {
    for (const file of files) {
      const reading = await read(parser, file, options.password ?? null)
      if (wantsJsonLines(options)) await printJson(reading)
      else if (reading.error === null) await print(render(reading))
      const problem = reading.error ?? reading.warning
      if (problem !== null) tell(oneLine(`${file}: ${problem}`))
      if (reading.error !== null) status = EXIT.failed
    }
  } finally {
    await parser.close()
  }
  return status
}

async function read(parser: Parser, file: string, password: string | null): Promise<Reading> {
  if (/^https?:\/\//i.test(file)) return failure(file, 'Web pages cannot be read yet. Save it, and read the file.')
  const source = resolve(file)
  const problem = await problemWith(source).catch(describeFileProblem)
  if (problem !== null) return failure(source, problem)
  const name = basename(source)
  const outcome = await parser.parse({ path: source, name, password })
  if (!outcome.ok) return failure(source, outcome.reason)
  const { document } = outcome
  return { source, title: document.title ?? name, pages: pagesOf(document), warning: document.warning, error: null }
}

async function problemWith(path: string): Promise<string | null> {
  await access(path, constants.R_OK)
  const stats = await stat(path)
  if (stats.isFile()) return null
  return stats.isDirectory() ? 'That is a folder. Name the files in it.' : 'That is not a file on disk. Save it as one.'
}

function failure(source: string, error: string): Reading {
  return { source, title: null, pages: [], warning: null, error }
}

function pagesOf({ text, pages }: Document): Reading['pages'] {
  if (pages.length === 0) return [{ page: null, text }]
  return pages.map(({ page, start, end }) => ({ page, text: text.slice(start, end) }))
}

function render({ source, title, pages }: Reading): string {
  const screen = screenOf(process.stdout)
  const heading = `${screen.paint('bold', oneLine(title ?? ''))}\n${screen.paint('dim', oneLine(source))}`
  const bodies = pages.flatMap(({ page, text }) => [
    ...(page === null ? [] : [screen.paint('cyan', `── Page ${page} ──`)]),
    wrap(printable(text), screen.width),
  ])
  return `${[heading, ...bodies].join('\n\n')}\n`
}
