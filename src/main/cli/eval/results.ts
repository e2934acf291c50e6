import { join } from 'node:path'
import { csvOf } from '@shared/csv'
import { writeUserFile } from '../../write-file'
import { MEASURE_NAMES } from './measures'
import type { Outcome } from './outcome'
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
  await writeUserFile(
    join(out, 'results.csv'),
    csvOf([COLUMNS, ...rows.map((row) => COLUMNS.map((name) => row[name]))]),
  )
  await writeUserFile(join(out, 'summary.md'), renderSummary(suite, terms, rows))
  await writeUserFile(join(out, 'reports.jsonl'), reports.map((report) => `${JSON.stringify(report)}\n`).join(''))
}
