import { QUERY_SECONDS } from '../limits'
import type { Parser } from '../process/parser'
import type { QueryResult } from '../types'
import { typedTables, uniqueNames, type Tabled, type TypedTable } from './typed'

/** `name` is the file's, as the user knows it. */
export interface Queryable {
  name: string
  load(): Tabled
}

export type NamedTable<File> = TypedTable & { name: string; file: File }

/** What the names of a file's tables begin with. */
export function stemOf({ name }: Pick<Queryable, 'name'>): string {
  return identifierOf(name.replace(/\.\w+$/, '')).replace(/^(?=\d|sqlite|$)/i, 't_')
}

/** The files whose tables `sql` may name. */
export function filesMeant<File extends Pick<Queryable, 'name'>>(files: File[], sql: string): File[] {
  return files.filter((file) => mentions(sql, stemOf(file)))
}

function mentions(sql: string, name: string): boolean {
  return sql.normalize().toLowerCase().includes(name.toLowerCase())
}

/** The tables of these files, under their names in SQL. */
export function tablesIn<File extends Queryable>(files: File[]): NamedTable<File>[] {
  const tables = files
    .toSorted((a, b) => a.name.length - b.name.length || a.name.localeCompare(b.name, 'en'))
    .flatMap((file) =>
      typedTables(file.load()).map((table, _, own) => {
        const place = own.length > 1 && identifierOf(table.place.slice(0, 40))
        return { ...table, file, name: place ? `${stemOf(file)}_${place}` : stemOf(file) }
      }),
    )
  const names = uniqueNames(tables.map(({ name }) => name))
  return tables.map((table, index) => {
    const name = names[index] ?? table.name
    const apart = table.totals.length > 0 ? [`Its totals and notes are apart, in ${name}${TOTALS}.`] : []
    return { ...table, name, notes: [...table.notes, ...apart] }
  })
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
  const meant = tablesIn(filesMeant(files, sql)).filter(({ name }) => mentions(sql, name))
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
