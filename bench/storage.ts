import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { ASK, Driver } from '@testing/driver'
import { type ModelRequest, type ScriptedReply, startScriptedModel } from '@testing/scripted-model'
import { scratchFolder } from './support/data'
import { report } from './support/figures'

// Does a thread's storage grow with its length, or with the square of it? Each turn searches the sample folder,
// calculates, and answers with a citation. The measure is the data folder, with the workspace closed, but for the
// database's automatic copy, which is renewed less often as it grows.

const [SHORT, LONG] = [20, 200]
const MOST_RATIO = 12
const TOPICS = ['running costs', 'cancelled sailings', 'battery capacity', 'passenger survey', 'carbon dioxide']

function script({ role, turn }: ModelRequest): ScriptedReply | undefined {
  const call = [
    { name: 'search', args: { queries: ['ferry pilot'] } },
    { name: 'calculate', args: { expression: '7412 / 7665' } },
  ][turn]
  return role === 'ask' && call ? { tools: [call] } : undefined
}

const model = await startScriptedModel(script)
const home = scratchFolder()
let threadId: string | null = null
let asked = 0

/** Takes the thread to `turns`, and returns the size of the data folder. */
async function sizeAt(turns: number): Promise<number> {
  const footnote = new Driver({ home, env: model.env })
  const folder = join(footnote.host.resources, 'sample', 'documents')
  for (; asked < turns; asked++) {
    const question = `What is said of the ${TOPICS[asked % TOPICS.length]}? This is question ${asked + 1}.`
    const answer = await footnote.research(question, { task: ASK, threadId, folder })
    if (answer.turn?.toolCalls.filter(({ ok }) => ok).length !== 2 || answer.report.citations.length === 0)
      throw new Error(`Turn ${asked + 1} lacks its tool calls or its citation.`)
    threadId = answer.threadId
  }
  await footnote.workspace.close()
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && !entry.name.endsWith('.backup'),
  )
  return files.reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0)
}

// One turn of another thread makes every table and the folder's index, none of which is the thread's.
const base = await sizeAt(1)
threadId = null
asked = 0
const short = (await sizeAt(SHORT)) - base
const long = (await sizeAt(LONG)) - base
await model.close()

report([
  {
    measure: `A thread of ${LONG} turns`,
    value: long / 1e6,
    unit: 'MB',
    baseline: { name: `${SHORT} turns`, value: short / 1e6 },
    target: { of: 'ratio', most: MOST_RATIO },
  },
])
