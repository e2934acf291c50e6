import { join } from 'node:path'
import { describeCap, describeCost } from '@shared/contract/model-words'
import { csvOf } from '@shared/format/csv'
import { countOf } from '@shared/format/words'
import { isFinished } from '@shared/runs/view'
import { writeUserFile } from '../../../platform/files'
import { oneLine } from '../terminal/text'
import type { SuiteConditions } from './conditions'
import { MEASURE_NAMES, MEASURES, type Measure, type Unit } from './measures'
import type { Outcome, Row } from './row'
import type { Suite } from './suite'

interface Mean {
  mean: number | null
  /** How many finished tasks have the value. */
  of: number
}

const SELF_JUDGED = 'Scores, grades and verdicts are the opinions of the model that wrote the reports.'

const FORMATS: Record<Unit, (value: number) => string> = {
  number: (value) => value.toFixed(1),
  share: (value) => `${(value * 100).toFixed(1)}%`,
  count: (value) => Math.round(value).toLocaleString('en-US'),
  dollars: describeCost,
}

export function meansOf(rows: Row[]): Record<Measure, Mean> {
  const means = MEASURE_NAMES.map((name) => {
    const values = rows.flatMap((row) => (isFinished(row.status) ? (row[name] ?? []) : []))
    return [name, { mean: values.length === 0 ? null : sumOf(values) / values.length, of: values.length }]
  })
  return Object.fromEntries(means) as Record<Measure, Mean>
}

export function renderSummary({ name, tasks }: Suite, { conditions, cap }: SuiteConditions, rows: Row[]): string {
  const means = meansOf(rows)
  const finished = rows.filter(({ status }) => isFinished(status)).length
  const capped = rows.filter((row) => row.capped).length
  const problems = rows.flatMap(({ id, problem }) => (problem === null ? [] : `- Task ${plain(`${id}: ${problem}`)}`))
  return [
    `# Evaluation of ${plain(name)}`,
    '',
    `Finished: ${finished} of ${countOf(tasks.length, 'task')}${capped > 0 ? `, ${capped} cut short by a cap` : ''}.`,
    `${describeTotal(rows)} ${describeCap(cap)}.`,
    '',
    '| Measure | Mean | Tasks with a value |',
    '| --- | --: | --: |',
    ...MEASURE_NAMES.map((measure) => {
      const [{ label, unit }, { mean, of }] = [MEASURES[measure], means[measure]]
      return `| ${label} | ${mean === null ? '–' : FORMATS[unit](mean)} | ${of} |`
    }),
    '',
    ...(rows.some(({ modelCalls }) => modelCalls) ? [SELF_JUDGED, ''] : []),
    '## Conditions',
    '',
    ...Object.entries(conditions).map(([condition, value]) => `- ${condition}: ${plain(value)}`),
    ...(problems.length === 0 ? [] : ['', '## Problems', '', ...problems]),
    '',
  ].join('\n')
}

function describeTotal(rows: Row[]): string {
  const totalOf = (...measures: Measure[]): number => sumOf(rows.flatMap((row) => measures.map((one) => row[one] ?? 0)))
  const isPriced = rows.every(({ costUsd, judgeCostUsd }) => costUsd !== null && judgeCostUsd !== null)
  const calls = countOf(totalOf('modelCalls', 'judgeCalls'), 'call')
  const tokens = countOf(totalOf('inputTokens', 'outputTokens', 'judgeTokens'), 'token')
  return `In all, with the judge: ${calls}, ${tokens}, cost ${describeCost(isPriced ? totalOf('costUsd', 'judgeCostUsd') : null)}.`
}

/** Text that cannot become markup, or load anything. */
function plain(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<&~]/g, '\\$&')
}

function sumOf(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0)
}

const COLUMNS = ['id', 'question', 'status', 'capped', ...MEASURE_NAMES, 'problem'] as const

export async function writeResults(
  out: string,
  suite: Suite,
  terms: SuiteConditions,
  outcomes: Outcome[],
): Promise<void> {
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
