import { join } from 'node:path'
import { writeWhole } from '../../write-whole'
import { MEASURE_NAMES } from './measures'
import type { Outcome } from './outcome'
import type { Row } from './row'
import type { Suite } from './suite'
import { renderSummary } from './summary'
import type { Terms } from './terms'

const COLUMNS = ['id', 'question', 'status', 'capped', ...MEASURE_NAMES, 'problem'] as const

export async function writeResults(out: string, suite: Suite, terms: Terms, outcomes: Outcome[]): Promise<void> {
  const rows = outcomes.map(({ row }) => row)
  const reports = outcomes.map(({ row: { id, question }, result, judgement }) => ({
    id,
    question,
    ...result,
    judgement,
  }))
  await writeWhole(join(out, 'results.csv'), csvOf(rows))
  await writeWhole(join(out, 'summary.md'), renderSummary(suite, terms, rows))
  await writeWhole(join(out, 'reports.jsonl'), reports.map((report) => `${JSON.stringify(report)}\n`).join(''))
}

function csvOf(rows: Row[]): string {
  const lines = rows.map((row) => COLUMNS.map((column) => cellOf(row[column])))
  return [COLUMNS, ...lines].map((cells) => `${cells.join(',')}\r\n`).join('')
}

/** A spreadsheet runs text that begins like a formula, and may split a line at a semicolon or a tab. */
export function cellOf(value: string | number | boolean | null): string {
  if (typeof value !== 'string') return value === null ? '' : String(Number(value))
  const text = value.replace(/[\p{Cc}\s]+/gu, ' ').replace(/(?<=^|;)(?=[ "]*[=+\-@＝＋－＠])/g, "'")
  return `"${text.replaceAll('"', '""')}"`
}
