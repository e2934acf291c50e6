import type { Meter } from '../../limits'
import { rowBlock, type DraftBlock } from '../../reader'

const WIDEST_TABLE = 60
/** A longer value is prose, which a row would keep from being quoted by the sentence. */
const LONGEST_CELL = 300

/** A value of a record in JSON or XML, with the names that lead to it. */
export type Field = [path: string, text: string]

export function pathTo(path: string, name: string): string {
  return path ? `${path}.${name}` : name
}

/** A row for each record and a column for each path. Null if a table would not hold them well. */
export function tableOfRecords(fields: readonly Field[][], count: Meter): DraftBlock[] | null {
  if (fields.some((own) => own.some(([, text]) => text.length > LONGEST_CELL))) return null
  const records = fields.map((own) => new Map(own))
  const columns = [...new Set(records.flatMap((record) => [...record.keys()]))]
  // A path that a record has twice would lose a value.
  if (columns.length > WIDEST_TABLE || records.some(({ size }, index) => size !== fields[index]?.length)) return null
  const rows = records.map((record) => {
    const row = rowBlock(columns.map((column) => record.get(column) ?? ''))
    count(row.text.length)
    return row
  })
  return [{ ...rowBlock(columns, true), opensTable: true }, ...rows]
}
