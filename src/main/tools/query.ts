import { z } from 'zod'
import { joinCells } from '@shared/document/cells'
import { asData } from '@shared/format/escaping'
import { countOf, shorten } from '@shared/format/words'
import { querySchema } from '@shared/report/schema'
import { defineTool, optional, ToolFailure, type Tool, type Wording } from '../agent/tool'
import { filesMeant, queryFiles, stemOf, tablesIn } from '../documents/tables/query'
import type { Corpus } from '../library/corpus'
import type { Need } from '../library/needs'
import { takeWithin } from '../models/tokens'
import { describeQuery, sourceRangeSchema } from '../text/evidence'
import { REMARK_TOKENS, shortNameOf, type ToolContext } from './context'
import { documentIdSchema, documentNamed, documentNameSchema } from './document-names'
import { isAmong, pagesSchema } from './outline'

/** Of a result, and of the rows behind it. */
const MOST_ROWS = 50
const MOST_QUOTED_ROWS = 10

const resultSchema = z.union([
  z.object({ place: sourceRangeSchema, query: querySchema, notes: z.array(z.string()) }),
  z.object({ reason: z.string() }),
])

export function queryTool(context: ToolContext): Tool {
  return defineTool({
    name: 'query',
    description:
      'Counts, sums, ranks or filters all the rows of a spreadsheet or table. Give "document" (and "pages") to list its tables, then "sql": one SQLite SELECT.',
    schema: z.object({
      sql: optional(z.string().trim().max(4_000)),
      document: optional(documentNameSchema),
      pages: optional(pagesSchema),
    }),
    resultTokens: 2_500,
    run({ sql, document, pages }, id) {
      if (sql !== undefined) return select(context, sql, id)
      if (document !== undefined) return list(context, document, pages, id)
      throw new ToolFailure('invalid-input', 'It gave neither "document" nor "sql".')
    },
  })
}

async function filesFor({ documents }: ToolContext, sql: string): Promise<ReturnType<Corpus['queryable']>> {
  const need: Need = { pick: (files) => filesMeant(files, sql), isLikely: () => false }
  await documents.lookUp('tables', sql, documentIdSchema, need, (corpus) => ({
    items: filesMeant(corpus.queryable(), sql),
  }))
  return filesMeant(documents.corpus.queryable(), sql)
}

async function list(context: ToolContext, name: string, pages: string | undefined, id: string): Promise<Wording> {
  const document = await documentNamed(context, name, id)
  const entries = tablesIn(await filesFor(context, stemOf(document)))
    .filter(({ file, page }) => file.snapshotId === document.snapshotId && isAmong(pages, page))
    .map((table) =>
      [
        [table.name, countOf(table.rows.length, 'row'), table.caption, table.unit].filter(Boolean).join('; '),
        joinCells(table.columns.map((column, index) => `"${column}" ${table.types[index]}`)),
        ...table.rows.slice(0, 2).map((row) => joinCells(row.map((value) => shorten(String(value), 40)))),
        ...table.notes,
      ].join('\n'),
    )
  const what = `the tables of ${shortNameOf(document)}`
  context.step(id, `Looking at ${what}`).done(`Looked at ${what}`)
  return (tokens) => {
    if (entries.length === 0) return 'It has no table there.'
    const shown = takeWithin(entries, tokens - 2 * REMARK_TOKENS, String)
    const left = entries.length - Math.max(1, shown.length)
    return [
      ...(shown.length > 0 ? shown : entries.slice(0, 1)).map(asData),
      `${left > 0 ? `${countOf(left, 'more table')} did not fit: give "pages". ` : ''}12% is 12, and dates are ISO. Dividing whole numbers drops the fraction, so multiply by 1.0 first.`,
    ].join('\n\n')
  }
}

async function select(context: ToolContext, sql: string, id: string): Promise<Wording> {
  const { run, branch, documents, numbered } = context
  const files = await filesFor(context, sql)
  const found = await branch.record('query', sql, resultSchema, async () => {
    const result = await queryFiles(run.library.parser, files, sql, run.signal)
    if (!result.ok) return result
    const { columns, rows, tables, used } = result
    const [table] = tables
    if (!table) return { reason: 'It reads no table.' }
    const behind = (used ?? []).flatMap((row) => table.ranges[row] ?? [])
    const [first, last] = [behind[0], behind.at(-1)]
    const areTogether = first && last && used?.every((row, index) => row - index === used[0])
    const range = areTogether && behind.length <= MOST_QUOTED_ROWS ? { start: first.start, end: last.end } : table.head
    const query = {
      sql,
      columns,
      rows: rows.slice(0, MOST_ROWS),
      rowCount: rows.length,
      unit: tables.every(({ unit }) => unit === table.unit) ? table.unit : null,
      used: behind.slice(0, MOST_ROWS),
      usedCount: used && behind.length,
    }
    return {
      place: { snapshotId: table.file.snapshotId, ...range },
      query,
      notes: tables.flatMap(({ notes }) => notes),
    }
  })
  if ('reason' in found) {
    const hint = found.reason.includes('no such table') ? ' Give "document" and no "sql" to list its tables.' : ''
    throw new ToolFailure('invalid-input', found.reason, {
      label: 'Could not run a query',
      advice: found.reason + hint,
    })
  }
  const { place, notes } = found
  const name = shortNameOf(documents.corpus.documentOf(place.snapshotId))
  context.step(id, `Querying ${name}`).done(`Queried ${name}`, sql)
  return (tokens) => {
    const room = tokens - REMARK_TOKENS * (2 + notes.length) - sql.length / 3
    const query = { ...found.query, rows: takeWithin(found.query.rows, room, (row) => `${row.join(' | ')}\n`) }
    const cut = query.rows.length < query.rowCount ? ['For the rest, use OFFSET or ask for less.'] : []
    const text = numbered.add({ ...place, query }, describeQuery(query))
    return [text, ...notes.map(asData), ...cut].join('\n')
  }
}
