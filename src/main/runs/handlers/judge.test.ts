import { expect, test } from 'vitest'
import type { Script } from '@testing/scripted-model'
import { FILES, QUESTION } from '@testing/small-world'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'

const NO_CAP = { costUsd: null, tokens: null }

async function researched(script?: Script) {
  const model = await startModel(script)
  const footnote = openFootnote({ env: model.env })
  const { runId, metrics, report } = await footnote.research(QUESTION, { folder: makeFolder(FILES) })
  return {
    model,
    metrics,
    report,
    judge: (cap: typeof NO_CAP | { costUsd: null; tokens: number } | null) =>
      footnote.workspace.call('judgeRun', { runId, cap }),
  }
}

test('a judge that the cap held back is asked once it is raised, and never again', async () => {
  const { model, metrics, report, judge } = await researched()
  const tight = { costUsd: null, tokens: metrics.inputTokens + metrics.outputTokens + 100 }
  for (const cap of [null, tight]) expect(await judge(cap)).toMatchObject({ grades: null, brief: null, heldBy: 'cap' })
  expect(model.count('grader')).toBe(0)

  const judgement = await judge(NO_CAP)
  expect(judgement).toEqual({
    grades: { faithfulness: 5, relevance: 4, coverage: 3 },
    brief: { dropped: [], invented: [] },
    problems: [],
    heldBy: null,
  })
  expect([await judge(null), await judge(NO_CAP)]).toEqual([judgement, judgement])
  expect([model.count('grader'), model.count('briefJudge')]).toEqual([1, 1])
  expect(model.requests.find(({ role }) => role === 'grader')!.text).toContain(report.citations[0]!.quote)
})

test('a judge that cannot be reached leaves its part missing, and is asked again later', async () => {
  const refusal = { error: { status: 401, body: { error: { message: 'Incorrect API key', code: 'invalid_api_key' } } } }
  const { model, judge } = await researched(({ role }) => (role === 'briefJudge' ? refusal : undefined))
  expect(await judge(NO_CAP)).toMatchObject({ grades: { coverage: 3 }, brief: null, heldBy: 'model' })

  model.script = () => undefined
  expect(await judge(NO_CAP)).toMatchObject({ brief: { dropped: [] }, problems: [], heldBy: null })
  expect(model.count('grader')).toBe(1)
})
