import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { z } from 'zod'
import { describeMetrics } from '@shared/contract/model-words'
import { messageOf } from '@shared/errors'
import { countOf } from '@shared/format/words'
import { sentencesOf, textOf } from '@shared/report/reading'
import { createNodeHost } from '../src/main/platform/node-host'
import { nameOf } from '../src/main/platform/providers'
import { Driver } from './driver'

const CAP = { costUsd: null, tokens: 80_000 }

const HOW_TO = `This does one real run on the sample, with your own key, and no model is chosen.
Copy .env.example to .env, then set FOOTNOTE_MODEL and that provider's key. Nothing was sent.`

function say(text: string): void {
  process.stdout.write(`${text}\n`)
}

/** Passes when a model wrote a report that cites the sample. */
async function testLive(driver: Driver): Promise<number> {
  const { activeModels, problem } = await driver.workspace.call('getSettings', undefined)
  if (activeModels.length === 0) {
    say(problem ?? HOW_TO)
    return 2
  }
  const sample = join(driver.host.resources, 'sample')
  const [question] = z
    .object({ questions: z.tuple([z.string()], z.string()) })
    .parse(JSON.parse(readFileSync(join(sample, 'sample.json'), 'utf8'))).questions
  say(`Asking ${activeModels.map(nameOf).join(', ')}, for ${countOf(CAP.tokens, 'token')} at most: ${question}\n`)

  const options = { folder: join(sample, 'documents'), depth: 'quick', cap: CAP } as const
  const { report, status, metrics, usage } = await driver.research(question, options)
  say(`${sentencesOf(report.blocks).map(textOf).join(' ')}\n`)
  for (const note of report.notes) say(`Note: ${note}`)
  for (const { agent, model, attempts, failures } of usage) {
    say(`${agent} on ${model}: ${countOf(attempts, 'attempt')}, ${failures} failed`)
  }
  const isSound = report.writtenBy !== null && report.citations.length > 0
  say(
    `\n${isSound ? 'Passed' : 'Failed'}: ${status}, ${countOf(report.citations.length, 'citation')} · ${describeMetrics(metrics)}`,
  )
  return isSound ? 0 : 1
}

const home = mkdtempSync(join(tmpdir(), 'footnote-live-'))
const driver = new Driver({ home, env: createNodeHost().env })
try {
  process.exitCode = await testLive(driver)
} catch (error) {
  say(`Failed: ${messageOf(error)}`)
  process.exitCode = 1
} finally {
  await driver.workspace.close()
  rmSync(home, { recursive: true, force: true })
}
