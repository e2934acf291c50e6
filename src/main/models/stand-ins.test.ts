import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { ASK } from '@testing/driver'
import type { Script } from '@testing/scripted-model'
import { searchesFirst, STAND_INS, startStandIn } from '@testing/strict/stand-ins'
import { openFootnote } from '@testing/workspace'

const QUESTION = 'How much did the electric ferry save?'

async function open(name: string, script?: Script, rename?: (env: Record<string, string>) => Record<string, string>) {
  const server = await startStandIn(name, script)
  onTestFinished(() => server.close())
  const footnote = openFootnote({ env: rename?.(server.env) ?? server.env })
  return { server, footnote, folder: join(footnote.host.resources, 'sample', 'documents') }
}

function failedSteps({ timeline }) {
  return timeline.filter(({ step }) => step?.state === 'failed').map(({ step }) => `${step.label}: ${step.detail}`)
}

describe.each(Object.keys(STAND_INS))('%s', (name) => {
  test('passes its test, researches and answers, and no request is refused or made twice', async () => {
    const { server, footnote, folder } = await open(name, searchesFirst)
    const { activeModels } = await footnote.workspace.call('getSettings', undefined)
    expect(await footnote.workspace.call('testModel', activeModels[0])).toMatchObject({ ok: true })

    for (const task of [undefined, ASK]) {
      const run = await footnote.research(QUESTION, { folder, task })
      expect([run.status, run.report.writtenBy, failedSteps(run)]).toEqual(['completed', activeModels[0].model, []])
      expect(run.report.citations).not.toEqual([])
      expect(JSON.stringify(run.report)).not.toMatch(/Let me/)
    }
    expect(server.refused).toEqual([])
  })
})

test.each(['DeepSeek', 'Mistral', 'LM Studio'])('%s is served as well behind OPENAI_BASE_URL', async (name) => {
  const { server, footnote, folder } = await open(name, undefined, ({ FOOTNOTE_MODEL, ...address }) => ({
    FOOTNOTE_MODEL: FOOTNOTE_MODEL.replace(/^\w+/, 'openai'),
    OPENAI_BASE_URL: Object.values(address)[0],
  }))
  const run = await footnote.research(QUESTION, { folder })
  expect([run.status, failedSteps(run), server.refused]).toEqual(['completed', [], []])
})

test('GPT-6 behind a deployment’s name moves to the Responses API at its one refusal', async () => {
  const { server, footnote, folder } = await open('GPT-6 Astra', searchesFirst, ({ OPENAI_BASE_URL }) => ({
    FOOTNOTE_MODEL: 'azure:analysis',
    AZURE_OPENAI_ENDPOINT: new URL(OPENAI_BASE_URL).origin,
    AZURE_OPENAI_API_KEY: 'azure-0123456789',
  }))
  const run = await footnote.research(QUESTION, { folder, task: ASK })
  expect([run.status, run.turn.toolCalls.length, server.refused.length]).toEqual(['completed', 2, 1])
  expect(failedSteps(run)).toEqual([
    expect.stringMatching(/^Asking azure:analysis through the Responses API.*Function tools/),
  ])
  expect(server.requests[1]).toMatchObject({ path: '/openai/v1/responses', headers: { 'api-key': 'azure-0123456789' } })
})

test('Claude’s cache is read in each later turn, and its reads and writes are priced', async () => {
  const { server, footnote, folder } = await open('Claude 5.5', searchesFirst)
  const { metrics } = await footnote.research(QUESTION, { folder, task: ASK })
  const written = server.requests.filter(({ body }) => body.cache_control)
  expect(written).toHaveLength(3)
  expect(metrics.cachedTokens).toBeGreaterThan(metrics.inputTokens / 3)
  const atFullPrice = (metrics.inputTokens * 2 + metrics.outputTokens * 10) / 1e6
  const saved = (metrics.cachedTokens * (2 - 0.1)) / 1e6
  // What was written cost a quarter more than plain input.
  expect(metrics.costUsd).toBeGreaterThan(atFullPrice - saved)
  expect(metrics.costUsd).toBeLessThan(atFullPrice - saved + ((metrics.inputTokens - metrics.cachedTokens) * 0.5) / 1e6)
})

test('a researcher whose conversation fills up starts a new one from what it recorded', async () => {
  let searches = 0
  const readsOn: Script = ({ role, text }) => {
    if (role !== 'analyst') return undefined
    const [, number] = [...text.matchAll(/<s(\d+)>/g)].at(-1) ?? []
    const record = {
      name: 'record_evidence',
      args: { findings: [{ sentences: [Number(number)], note: 'Worth keeping' }] },
    }
    const query = ['battery', 'winter', 'fares', 'committee', 'charging', 'passengers', 'diesel', 'cost'][
      searches++ % 8
    ]
    return { tools: [record, ...Array(6).fill({ name: 'search', args: { queries: [query] } })] }
  }
  const { server, footnote, folder } = await open('Claude 5.5', readsOn)
  await footnote.configure({ contextTokens: 8_000 })
  const run = await footnote.research(QUESTION, { folder, depth: 'deep' })
  const openings = server.requests.filter(({ body }) => body.tools && body.messages.length === 1)
  expect(JSON.stringify(openings.at(-1).body.messages)).toMatch(/recorded-so-far.*Worth keeping.*tool-result/)
  expect([run.status, server.refused]).toEqual(['completed', []])
})
