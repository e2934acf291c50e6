import { basename } from 'node:path'
import { UserError } from '@shared/errors'
import { countOf } from '@shared/format/words'
import { createParser, type Parser } from '../../../documents/process/parser'
import { failure } from '../../../documents/reader'
import { queryFiles, tablesIn, type Queryable } from '../../../documents/tables/query'
import type { Value } from '../../../documents/tables/typed'
import type { ReadingChoices } from '../../../documents/types'
import { createNodeHost } from '../../../platform/node-host'
import { parseFile, withZipsOpened } from '../../../workspace/named-files'
import { peekReadingDefaults } from '../../../workspace/reading-defaults'
import type { SourceOptions } from '../lookup'
import { EXIT, print, printJson, tell, UsageError, wantsJsonLines, type ExitStatus, type JsonOption } from '../output'
import { oneLine } from '../terminal/text'

interface Options extends JsonOption, SourceOptions {
  file?: string[]
}

type File = Queryable & { source: string }

export async function run(sql: string | undefined, options: Options): Promise<ExitStatus> {
  const { folder, project, zotero, collection, file: paths = [] } = options
  const isIndexed = (folder ?? project ?? zotero ?? collection) !== undefined
  if (!isIndexed && paths.length === 0) throw new UsageError('Give --folder DIR or --file FILE, or --project NAME.')
  const host = createNodeHost()
  const [parser, choices] = [createParser(host), peekReadingDefaults(host)]
  const answer = (files: File[]): Promise<void> =>
    sql === undefined ? list(files, options) : select(parser, files, sql, options)
  try {
    const files = await filesAt(parser, [...new Set(paths)], choices)
    if (!isIndexed) await answer(files)
    else {
      const [{ withWorkspace }, { indexWithProgress }] = await Promise.all([
        import('../with-workspace'),
        import('./search'),
      ])
      await withWorkspace(async (workspace) => {
        const { corpus } = await indexWithProgress(workspace, options, false)
        await answer([...corpus.queryable(), ...files])
      })
    }
    return EXIT.done
  } finally {
    await parser.close()
  }
}

/** A file of a zip that cannot be read is only named, as in a folder. */
async function filesAt(parser: Parser, paths: string[], choices: ReadingChoices): Promise<File[]> {
  const { files, refused, notes } = await withZipsOpened(paths)
  for (const note of notes) tell(oneLine(note))
  const read = async (source: string): Promise<File[]> => {
    const refusal = refused.get(source)
    const outcome = refusal
      ? failure('damaged', refusal)
      : await parseFile(parser, source, { password: null, ...choices })
    if (!outcome.ok && paths.includes(source)) throw new UserError(`${source}: ${outcome.reason}`)
    const problem = outcome.ok ? outcome.document.warning : outcome.reason
    if (problem !== null) tell(oneLine(`${source}: ${problem}`))
    return outcome.ok ? [{ source, name: basename(source), load: () => outcome.document }] : []
  }
  return (await Promise.all(files.map(read))).flat()
}

function list(files: File[], options: Options): Promise<void> {
  const tables = tablesIn(files).map(({ name, file, columns, types, rows, page, caption, unit, notes }) => {
    return { name, source: file.source, columns, rowCount: rows.length, types, page, caption, unit, notes }
  })
  if (wantsJsonLines(options)) return printJson({ tables })
  const entries = tables.map(({ name, rowCount, caption, unit, columns, types, notes }) =>
    [
      [name, countOf(rowCount, 'row'), caption, unit].filter(Boolean).join(' · '),
      columns.map((column, index) => `${column} (${types[index]})`).join(', '),
      ...notes,
    ]
      .map(oneLine)
      .join('\n  '),
  )
  return print(entries.join('\n\n') || 'There is no sheet or table.')
}

async function select(parser: Parser, files: File[], sql: string, options: Options): Promise<void> {
  const result = await queryFiles(parser, files, sql)
  if (!result.ok) {
    const advice = result.reason.includes('no such table') ? ' Leave the SQL out to list the tables.' : ''
    throw new UserError(result.reason + advice)
  }
  const { columns, rows, tables } = result
  for (const { name, notes } of tables) for (const note of notes) tell(oneLine(`${name}: ${note}`))
  if (wantsJsonLines(options)) return printJson({ columns, rows })
  const textOf = (value: Value | undefined): string => oneLine(String(value ?? ''))
  const widths = columns.map((name, index) =>
    rows.reduce((widest, row) => Math.max(widest, textOf(row[index]).length), name.length),
  )
  const lineOf = (row: Value[]): string =>
    row
      .map((value, index) => textOf(value)[typeof value === 'number' ? 'padStart' : 'padEnd'](widths[index] ?? 0))
      .join('  ')
      .trimEnd()
  return print([columns, widths.map((width) => '─'.repeat(width)), ...rows].map(lineOf).join('\n'))
}
