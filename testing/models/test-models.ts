import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { messageOf } from '@shared/errors'
import { sentencesOf, textOf } from '@shared/report/reading'
import { DEFAULT_LIMITS, type Depth } from '@shared/runs/depth'
import { modelsFolderOf } from '../../src/main/models/download'
import { createNodeHost } from '../../src/main/platform/node-host'
import { Driver, type Outcome } from '../driver'
import { obtainModel } from './obtain'

interface Case {
  depth: Depth
  question: string
  /** Reported and not asserted, since it depends on the model. */
  fact: RegExp
}

const CASES: Case[] = [
  { depth: 'quick', question: 'How long will the battery last before replacement?', fact: /six and a half|6\.5/ },
  { depth: 'quick', question: 'Why were sailings cancelled in winter?', fact: /charg|frozen|freez/i },
  { depth: 'quick', question: 'What share of passengers preferred the new boat?', fact: /84%/ },
  { depth: 'standard', question: 'How much did the electric ferry save in running costs?', fact: /212,000|131,000/ },
  { depth: 'standard', question: 'Until when did the committee extend the pilot?', fact: /March 2027/ },
]

/** What must hold whatever the model says. */
async function faultsOf({ workspace }: Driver, { status, report, metrics, depth }: Outcome): Promise<string[]> {
  const faults: string[] = []
  const expect = (holds: boolean, fault: string): void => {
    if (!holds) faults.push(fault)
  }
  expect(status === 'completed' || status === 'partial', `the run ended as ${status}`)
  expect(status !== 'partial' || report.notes.length > 0, 'a partial report does not say why')
  expect(report.blocks.length > 0, 'the report is empty')

  const texts: string[] = []
  for (const { number, snapshotId, start, end, quote, source } of report.citations) {
    const { text } = await workspace.call('getSnapshot', { snapshotId })
    texts.push(text)
    expect(text.slice(start, end) === quote, `quote ${number} is not the text of its range`)
    expect(
      report.coverage.some((file) => file.source === source),
      `citation ${number} names a source that was not read`,
    )
  }
  for (const sentence of sentencesOf(report.blocks)) {
    for (const number of sentence.citations)
      expect(number <= report.citations.length, `citation ${number} points at nothing`)
    for (const link of textOf(sentence).match(/https?:\/\/\S*\w/g) ?? [])
      expect(texts.join(' ').includes(link), `the link ${link} is invented`)
  }

  const limits = DEFAULT_LIMITS[depth]
  expect(metrics.modelCalls > 0, 'the model was never called')
  expect(metrics.modelCalls <= limits.modelCalls, `${metrics.modelCalls} calls pass the limit`)
  expect(metrics.inputTokens <= limits.inputTokens, `${metrics.inputTokens} input tokens pass the limit`)
  return faults
}

function describe({ status, report, metrics, timeline }: Outcome, { fact }: Case): string[] {
  const sentences = sentencesOf(report.blocks)
  const verdicts = Map.groupBy(
    sentences.flatMap(({ verdict }) => verdict ?? []),
    (verdict) => verdict,
  )
  const failed = timeline.flatMap((entry) =>
    entry.type === 'step' && entry.step.state === 'failed' ? entry.step.label : [],
  )
  const { modelCalls, inputTokens, outputTokens, seconds } = metrics
  const isCited = report.citations.some(({ quote }) => fact.test(quote))
  const isStated = sentences.some((sentence) => sentence.citations.length > 0 && fact.test(textOf(sentence)))
  return [
    `status     ${status}, ${report.writtenBy === null ? 'Quotes only' : 'written by the model'}`,
    `fallbacks  ${[...report.notes, ...failed].join(' | ') || 'none'}`,
    `verdicts   ${[...verdicts].map(([verdict, all]) => `${all.length} ${verdict}`).join(', ') || 'none'}`,
    `used       ${modelCalls} calls, ${inputTokens} tokens in, ${outputTokens} out, ${Math.round(seconds)} s`,
    `fact       ${isCited ? 'cited' : 'not cited'}, ${isStated ? 'stated' : 'not stated'}`,
  ]
}

/** Arguments pick questions by number. Returns whether every one held. */
async function testModels(picked: string[]): Promise<boolean> {
  const cases = [...CASES.entries()].filter(([index]) => picked.length === 0 || picked.includes(`${index + 1}`))
  if (cases.length === 0) throw new Error(`Name questions by their numbers, from 1 to ${CASES.length}.`)
  const host = createNodeHost()
  const model = host.env.FOOTNOTE_MODEL ?? `builtin:${await obtainModel(host, console.log)}`
  const reports = join(host.resources, '..', '.runtime', 'model-reports')
  mkdirSync(reports, { recursive: true })
  console.log(`Model: ${model}\nReports: ${reports}`)

  const home = mkdtempSync(join(tmpdir(), 'footnote-models-'))
  const env = { ...host.env, FOOTNOTE_MODEL: model, FOOTNOTE_MODELS_DIR: modelsFolderOf(host), FOOTNOTE_SEARCH: 'none' }
  const driver = new Driver({ home, env })
  let isSound = true
  try {
    const { folder } = await driver.workspace.call('getSample', undefined)
    for (const [index, one] of cases) {
      console.log(`\n${index + 1}. ${one.question} (${one.depth})`)
      const outcome = await driver.research(one.question, { folder, depth: one.depth })
      const faults = await faultsOf(driver, outcome)
      for (const line of [...describe(outcome, one), ...faults.map((fault) => `FAILED     ${fault}`)])
        console.log(`   ${line}`)
      isSound &&= faults.length === 0
      const { content } = await driver.workspace.call('exportReport', { runId: outcome.runId, format: 'md' })
      writeFileSync(join(reports, `${index + 1}.md`), content)
    }
  } finally {
    await driver.workspace.close()
    rmSync(home, { recursive: true, force: true })
  }
  return isSound
}

try {
  process.exitCode = (await testModels(process.argv.slice(2))) ? 0 : 1
} catch (error) {
  console.error(messageOf(error))
  process.exitCode = 1
}
