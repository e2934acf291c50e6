import { z } from 'zod'
import { citationSchema, verdictSchema } from '../report/schema'
import { citationsIn, remarkOn, type Table } from './view'

/** A table as outside scripts read it: add freely, rename nothing. */
export const resultRowsSchema = z.array(
  z.object({
    source: z.string(),
    title: z.string().nullable(),
    cells: z.array(
      z.object({
        column: z.string(),
        state: z.string(),
        value: z.string().nullable(),
        number: z.number().nullable(),
        verdict: verdictSchema.nullable(),
        reason: z.string().nullable(),
        citations: z.array(citationSchema.pick({ source: true, title: true, page: true, locator: true, quote: true })),
      }),
    ),
  }),
)

export function resultRowsOf({ rows, columns }: Table): z.infer<typeof resultRowsSchema> {
  return resultRowsSchema.parse(
    rows.map((row) => ({
      source: row.source,
      title: row.document?.title ?? null,
      cells: row.cells.map((cell, index) => ({
        ...cell,
        column: columns[index]?.question,
        reason: remarkOn(cell),
        citations: citationsIn(row, cell.quotes),
      })),
    })),
  )
}
