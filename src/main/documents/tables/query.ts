import { QUERY_SECONDS } from '../limits'
import type { Parser } from '../process/parser'
import type { QueryResult } from '../types'
import { typedTables, uniqueNames, type Tabled, type TypedTable } from './typed'

/** `name` is the file's, as the user knows it. */
export interface Queryable {
  name: string
  load(): Tabled | undefined
}

export type NamedTable<File> = TypedTable & { name: string; file: File }

/** The tables of these files, under their names in SQL. With `sql`, only those that it may mean. */
export function tablesIn<File extends Queryable>(files: File[], sql?: string): NamedTable<File>[] {
  const isMeant = (name: string): boolean => sql?.normalize().toLowerCase().includes(name.toLowerCase()) ?? true
  const tables = files
    .toSorted((a, b) => a.name.length - b.name.length || a.name.localeCompare(b.name, 'en'))
    .flatMap((file) => {
      const stem = identifierOf(file.name.replace(/\.\w+$/, '')).replace(/^(?=\d|sqlite|$)/i, 't_')
      const document = isMeant(stem) ? file.load() : undefined
      const own = document ? typedTables(document) : []
      return own.map((table) => {
        const place = own.length > 1 && identifierOf(table.place.slice(0, 40))
        return { ...table, file, name: place ? `${stem}_${place}` : stem }
      })
    })
  const names = uniqueNames(tables.map(({ name }) => name))
  return tables
    .flatMap((table, index) => {
      const name = names[index] ?? table.name
      const { length } = table.totals
      const notes = length > 0 ? [...table.notes, `Its totals and notes are apart, in ${name}${TOTALS}.`] : table.notes
      return { ...table, name, notes }
    })
    .filter(({ name }) => isMeant(name))
}

const TOTALS = '__totals'

/** Never with two underscores in a row, so that no name can be another's totals. */
function identifierOf(text: string): string {
  return (text.normalize().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('_')
}

/** Runs one read-only statement in a child process. `tables` are those that it read. */
export async function queryFiles<File extends Queryable>(
  parser: Pick<Parser, 'query'>,
  files: File[],
  sql: string,
  signal?: AbortSignal,
): Promise<{ ok: false; reason: string } | (QueryResult & { tables: NamedTable<File>[] })> {
  const meant = tablesIn(files, sql)
  const tables = meant.flatMap(({ name, columns, types, rows, totals }) => [
    { name, columns, types, rows },
    { name: name + TOTALS, columns, types, rows: totals },
  ])
  const outcome = await parser.query({ sql: sql.normalize(), tables }, signal)
  if ('cause' in outcome)
    return { ok: false, reason: `The query did not finish within ${QUERY_SECONDS} seconds. Make it simpler.` }
  if (!outcome.ok) {
    const columns = meant.map((table) => ` ${table.name} has: ${table.columns.map((one) => `"${one}"`).join(', ')}.`)
    return { ok: false, reason: outcome.reason + (outcome.reason.includes('no such column') ? columns.join('') : '') }
  }
  const read = meant.filter(({ name }) => outcome.read.some((one) => one === name || one === name + TOTALS))
  return { ...outcome, used: outcome.read[0]?.endsWith(TOTALS) ? null : outcome.used, tables: read }
}
