import { z } from 'zod'
import { priceSchema, type Price } from '../contract/providers'
import { countOf } from '../format/words'
import { capSchema, type Estimate } from '../runs/cap'
import { columnsSchema, isSameColumn, type Column } from './columns'

/** The most of one document that a call is shown. */
export const DOCUMENT_TOKENS = 8_000

/** What a call to read a document, and the check of a value, take beside the document's own text. */
const TOKENS = { call: 550, column: 25, answer: 35, check: 220, verdict: 20 }
/** Token counts are estimates, a model may think before it answers, and only a cell with a value is checked. */
const LOW = { input: 0.7, output: 0.5, answered: 0.1 }
const HIGH = { input: 1.25, output: 4, answered: 1 }

/** All that an estimate takes, so that it can follow the columns while they are edited. */
export const workloadSchema = z.object({
  /** Of the thread's earlier table. */
  known: columnsSchema,
  /** The readable documents, grouped by which of the `known` columns they have a cell for. */
  groups: z.array(z.object({ filled: z.array(z.int()), documents: z.int(), tokens: z.int() })),
  /** The values of that table that have yet to be checked. */
  unchecked: z.int(),
  /** Null without a model. A price is null where it is unknown. */
  terms: z.object({ reader: priceSchema.nullable(), checker: priceSchema.nullable(), cap: capSchema }).nullable(),
})
export type Workload = z.infer<typeof workloadSchema>

export interface Work {
  cells: number
  /** Those with a cell to fill. */
  documents: number
  /** Null where no model will be called. */
  estimate: Estimate | null
}

export function workFor(columns: Column[], { known, groups, unchecked, terms }: Workload): Work {
  const places = columns.map((column) => known.findIndex((other) => isSameColumn(column, other)))
  const work = { cells: 0, documents: 0, tokens: 0 }
  for (const { filled, documents, tokens } of groups) {
    const missing = places.filter((place) => !filled.includes(place)).length
    if (missing === 0) continue
    work.cells += missing * documents
    work.documents += documents
    work.tokens += tokens
  }
  const { cells, documents } = work
  if (terms === null || cells + unchecked === 0) return { cells, documents, estimate: null }

  const { reader, checker, cap } = terms
  function boundAt({ input, output, answered }: typeof LOW): { tokens: number; costUsd: number | null } {
    const checks = cells * answered + unchecked
    const reading = [
      (work.tokens + documents * TOKENS.call + cells * TOKENS.column) * input,
      cells * TOKENS.answer * output,
    ] as const
    const checking = [checks * TOKENS.check * input, checks * TOKENS.verdict * output] as const
    const costUsd = reader && checker && costOf(reading, reader) + costOf(checking, checker)
    return { tokens: Math.round([...reading, ...checking].reduce((a, b) => a + b)), costUsd }
  }
  const [least, most] = [boundAt(LOW), boundAt(HIGH)]
  const costUsd: Estimate['costUsd'] =
    least.costUsd === null || most.costUsd === null ? null : [least.costUsd, most.costUsd]
  return { cells, documents, estimate: { tokens: [least.tokens, most.tokens], costUsd, cap } }
}

function costOf([input, output]: readonly [number, number], price: Price): number {
  return (input * price.input + output * price.output) / 1e6
}

export function describeWork({ cells, documents }: Work): string {
  return cells === 0
    ? 'No cell needs filling'
    : `${countOf(cells, 'cell')} to fill in ${countOf(documents, 'document')}`
}

/** An unknown price is taken to be one. */
export function costsMoney({ estimate }: Work): boolean {
  return estimate !== null && estimate.costUsd?.[1] !== 0
}

export function mayPassCap({ tokens, costUsd, cap }: Estimate): boolean {
  return tokens[1] > (cap.tokens ?? Infinity) || (costUsd?.[1] ?? 0) > (cap.costUsd ?? Infinity)
}

export const MAY_PASS_CAP = 'The cap may stop the run early. The cells that are left can be filled later.'
