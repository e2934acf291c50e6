import { join } from 'node:path'
import { csvOf } from '@shared/format/csv'
import type { Terms } from '../../frontends/cli/eval/conditions'
import { MEASURE_NAMES } from '../../frontends/cli/eval/measures'
import type { Suite } from '../../frontends/cli/eval/suite'
import { renderSummary } from '../../frontends/cli/eval/summary'
import { writeUserFile } from '../../platform/files'
import type { Outcome } from './outcome'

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
