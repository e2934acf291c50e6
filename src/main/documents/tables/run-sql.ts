import { constants, DatabaseSync } from 'node:sqlite'
import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '@shared/errors'
import { MEGABYTE } from '../limits'
import type { QueryOutcome, QueryRequest } from '../types'
import type { Value } from './typed'

const MOST_ROWS = 100_000
const MOST_BYTES = 512 * MEGABYTE
const MOST_RESULT_CHARACTERS = 50e6
const READING = [constants.SQLITE_SELECT, constants.SQLITE_READ, constants.SQLITE_FUNCTION, constants.SQLITE_RECURSIVE]
const ONLY_SELECT = 'Only one SELECT statement can be run, and it can only read.'

/**
 * Runs in a child process, on a database in memory that holds nothing but these tables. It uses Node's SQLite, since
 * better-sqlite3 has neither an authorizer nor a limit on memory.
 */
export function runSql({ sql, tables }: QueryRequest, onProgress: () => void): QueryOutcome {
  const db = new DatabaseSync(':memory:')
  try {
    db.exec(`PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = ${MOST_BYTES}; BEGIN`)
    for (const { name, columns, types, rows } of tables) {
      const declared = columns.map(
        (column, index) => `${quoted(column)} ${types[index] === 'number' ? 'NUMERIC' : 'TEXT'}`,
      )
      db.exec(`CREATE TABLE ${quoted(name)} (${declared.join()})`)
      const insert = db.prepare(`INSERT INTO ${quoted(name)} VALUES (${columns.map(() => '?').join()})`)
      for (const row of rows) {
        insert.run(...row)
        onProgress()
      }
    }
    const read = new Set<string>()
    db.setAuthorizer((action, table, detail) => {
      const own =
        action === constants.SQLITE_READ && tables.find(({ name }) => name.toLowerCase() === table?.toLowerCase())
      if (own) read.add(own.name)
      // A result must come out the same when it is run again.
      const isRandom = action === constants.SQLITE_FUNCTION && detail?.startsWith('random')
      return READING.includes(action) && !isRandom ? constants.SQLITE_OK : constants.SQLITE_DENY
    })
    const result = select(db, sql)
    return { ok: true, ...result, read: [...read], used: read.size === 1 ? rowsBehind(db, sql, result.rows) : null }
  } catch (error) {
    const message = messageOf(error)
    if (message === ONLY_SELECT || /authoriz/.test(message)) return { ok: false, reason: ONLY_SELECT }
    const advice = /syntax error/.test(message)
      ? ' Put a name that has spaces or is a word of SQL in double quotes.'
      : ''
    return { ok: false, reason: `The query failed: ${message}.${advice}` }
  } finally {
    db.close()
  }
}

function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`
}

function select(db: DatabaseSync, sql: string): { columns: string[]; rows: Value[][] } {
  const bare = (text: string): string => text.replace(/--.*|\/\*[^]*?\*\/|[\s;]/g, '')
  if (!/^(?:select|with|values)/i.test(bare(sql))) throw new Error(ONLY_SELECT)
  const statement = db.prepare(sql)
  if (bare(sql.slice(statement.sourceSQL.length)) !== '') throw new Error(ONLY_SELECT)
  statement.setReturnArrays(true)
  statement.setReadBigInts(true)
  const rows: Value[][] = []
  let characters = 0
  for (const row of statement.iterate()) {
    const values = Object.values(row).map((value): Value => {
      if (value instanceof Uint8Array) throw new Error('it gives binary data')
      if (value === null || typeof value === 'string') return value
      // Floating point makes 0.1 + 0.2 into 0.30000000000000004.
      const number = typeof value === 'bigint' ? Number(value) : Number(value.toPrecision(15))
      return Number.isFinite(number) ? number : null
    })
    characters += values.join().length
    if (rows.push(values) > MOST_ROWS || characters > MOST_RESULT_CHARACTERS)
      throw new Error(`it gives more than ${MOST_ROWS.toLocaleString('en-US')} rows or 50 MB. Add a LIMIT or a WHERE`)
  }
  return { columns: statement.columns().map(({ name }) => name), rows }
}

/** Asks again with the rows' ids as a last column, and believes them only if the rest of the result is unchanged. */
function rowsBehind(db: DatabaseSync, sql: string, result: Value[][]): number[] | null {
  const from = sql.search(/\bfrom\b/i)
  if (sql.match(/\bselect\b/gi)?.length !== 1) return null
  for (const ids of ['group_concat(_rowid_)', '_rowid_']) {
    try {
      const { rows } = select(db, `${sql.slice(0, from)}\n, ${ids} ${sql.slice(from)}`)
      const used = rows.flatMap((row) => String(row.pop()).match(/\d+/g) ?? [])
      if (isDeepStrictEqual(rows, result)) return used.map((id) => Number(id) - 1).sort((a, b) => a - b)
    } catch {
      return null
    }
  }
  return null
}
