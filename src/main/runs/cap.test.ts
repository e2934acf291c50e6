import { expect, test } from 'vitest'
import { openPromptOf } from '@shared/runs/view'
import { cooperate } from '@testing/cooperative-model'
import { ASK, BOTH } from '@testing/driver'
import { NEVER, type Script } from '@testing/scripted-model'
import { PRICE, QUESTION } from '@testing/small-world'
import { setUpTeam } from '@testing/team'
import { fullRun } from '@testing/unreliable'
import { openFootnote } from '@testing/workspace'

const costOf = ({ inputTokens, outputTokens }: { inputTokens: number; outputTokens: number }) =>
  (inputTokens * PRICE.input + outputTokens * PRICE.output) / 1e6

/** Every reply runs on to its output limit. */
const verbose: Script = (request) => {
  const { text, json, tools } = cooperate(request)
  return tools ? { tools } : { text: `${text ?? JSON.stringify(json)}${'\n'.repeat(40_000)}`, obeysLimit: true }
}

test('every attempt is priced, by agent and model, and the brief has an estimate', async () => {
  const { footnote, folder, model } = await setUpTeam()
  await footnote.configure({ prices: { scripted: PRICE } })
  const { runId } = await footnote.start(QUESTION, { folder, reach: BOTH })
  expect(openPromptOf(await footnote.watch(runId))).toMatchObject({
    estimate: { tokens: [48_000, 480_000], costUsd: [expect.closeTo(0.144), expect.closeTo(1.44)] },
  })
  const { metrics, usage } = await footnote.finish(runId)

  expect(metrics).toMatchObject({
    ...model.billed,
    modelCalls: model.requests.length,
    costUsd: expect.closeTo(costOf(model.billed), 9),
  })
  expect(usage.map((line) => `${line.agent} ${line.model}`).toSorted()).toEqual(
    ['analyst', 'checker', 'critic', 'orchestrator', 'web', 'writer'].map((agent) => `${agent} scripted`),
  )
})

test('an unknown price stays unknown, and allows only a cap in tokens', async () => {
  const { footnote, folder } = await setUpTeam()
  await expect(footnote.start(QUESTION, { folder, cap: { costUsd: 1, tokens: null } })).rejects.toThrow(
    /price of scripted is unknown/,
  )
  const { metrics, status } = await footnote.research(QUESTION, { folder, cap: { costUsd: null, tokens: 200_000 } })
  expect([status, metrics.costUsd]).toEqual(['completed', null])
})

test('each cap changes alone, at the start and on resuming, and is lifted only by name', async () => {
  const { footnote, folder } = await setUpTeam()
  await footnote.configure({ prices: { scripted: PRICE }, cap: { costUsd: 0.5, tokens: 300_000 } })
  const { runId } = await footnote.start(QUESTION, { folder, cap: { costUsd: undefined, tokens: 90_000 } })
  const briefOf = async () => openPromptOf(await footnote.watch(runId))!
  expect(await briefOf()).toMatchObject({ estimate: { cap: { costUsd: 0.5, tokens: 90_000 } } })

  for (const [cap, whole] of [
    [{ costUsd: 0.25 }, { costUsd: 0.25, tokens: 90_000 }],
    [{ tokens: null }, { costUsd: 0.25, tokens: null }],
  ] as const) {
    const answer = { promptId: (await briefOf()).id, reply: { kind: 'feedback', text: 'Again.' } } as const
    await footnote.workspace.call('resume', { runId, answer, quotesOnly: false, cap })
    expect(await briefOf()).toMatchObject({ estimate: { cap: whole } })
  }
})

test.each([
  [0.0001, false],
  [0.03, true],
  [0.08, true],
])('a cap of $%d holds against parallel researchers who use all that they may', async (costUsd, isWritten) => {
  const { footnote, folder, model } = await setUpTeam(verbose)
  await footnote.configure({ prices: { scripted: PRICE } })
  const { report, status, metrics } = await footnote.research(QUESTION, {
    folder,
    reach: BOTH,
    cap: { costUsd, tokens: null },
  })

  expect(Math.max(costOf(model.billed), metrics.costUsd ?? Infinity)).toBeLessThanOrEqual(costUsd)
  expect([status, report.writtenBy !== null, report.citations.length > 0]).toEqual(['partial', isWritten, true])
  expect(report.notes).toContain('The work was cut short to stay within your cap.')
})

test('a call that was cut off counts against the cap as the most that it could have cost', async () => {
  const { footnote, folder, model } = await setUpTeam(({ role }) =>
    role === 'writer' ? { text: 'x'.repeat(100), pauseMidway: NEVER } : undefined,
  )
  const { runId } = await footnote.start(QUESTION, { folder, cap: { costUsd: null, tokens: 100_000 } })
  await footnote.reply(runId)
  await expect.poll(() => model.count('writer'), { timeout: 20_000 }).toBe(1)
  await footnote.workspace.call('cancel', { runId })

  const { usage } = await footnote.watch(runId)
  expect(usage.at(-1)).toMatchObject({
    agent: 'writer',
    failures: 1,
    outputTokens: model.requests.at(-1)?.body.max_tokens,
  })
})

test('a resume with another model and context pays for no recorded call again', async () => {
  const { footnote, folder, model } = await setUpTeam((request) => (request.role === 'judge' ? NEVER : undefined))
  const { runId } = await footnote.start(QUESTION, { folder })
  await footnote.reply(runId)
  await expect.poll(() => model.count('judge'), { timeout: 20_000 }).toBe(1)
  await footnote.watch(runId, ({ usage }) => usage.some(({ agent }) => agent === 'critic'))
  await footnote.workspace.close()

  model.script = () => undefined
  const before = model.requests.length
  const reopened = openFootnote({ home: footnote.host.home, env: { ...model.env, FOOTNOTE_MODEL: 'openai:other' } })
  await reopened.configure({ contextTokens: 16_000 })
  await reopened.resume(runId)
  await reopened.finish(runId)
  expect(model.requests.slice(before).map(({ role, body }) => `${role} ${body.model}`)).toEqual(['judge other'])
})

test('the researchers read with the cheaper model, and the others use the stronger', async () => {
  const { model, folder } = await setUpTeam()
  const footnote = openFootnote()
  const named = (name: string) => ({ provider: 'compatible', model: name }) as const
  await footnote.configure({
    models: [named('strong')],
    readerModel: named('cheap'),
    addresses: { compatible: model.baseUrl },
  })
  await footnote.research(QUESTION, { folder })
  expect(new Set(model.requests.filter(({ body }) => body.model === 'cheap').map(({ role }) => role))).toEqual(
    new Set(['analyst']),
  )
  expect(model.count('analyst')).toBe(model.requests.filter(({ body }) => body.model === 'cheap').length)
})

test('a whole run fits through a limit of 8,000 tokens a request', async () => {
  const long = Array.from(
    { length: 400 },
    (_, index) => `In trial ${index} the tidal turbine cost was noted down with care.`,
  ).join(' ')
  const { footnote, folder } = await setUpTeam(
    (request) => {
      const requested = Math.ceil(JSON.stringify(request.body.messages).length / 4) + Number(request.body.max_tokens)
      const message = `Request too large for model on tokens per minute (TPM): Limit 8000, Requested ${requested}, please reduce your message size and try again.`
      return requested > 8000
        ? { error: { status: 413, body: { error: { message, type: 'tokens', code: 'rate_limit_exceeded' } } } }
        : fullRun(request)
    },
    {},
    { 'trials.txt': long },
  )
  const { status, report } = await footnote.research(QUESTION, { folder, reach: BOTH })
  expect([status, report.writtenBy]).toEqual(['completed', 'scripted'])
})

test('a dollar cap sets aside what a prompt would cost if all of it were written to the cache', async () => {
  const { footnote, folder, model } = await setUpTeam()
  const check = async (price: object) => {
    await footnote.configure({ prices: { scripted: { input: 1, output: 0, ...price } } })
    const before = model.requests.length
    await footnote.research(QUESTION, { folder, task: ASK, cap: { costUsd: 0.01, tokens: null } })
    return model.requests.length > before
  }
  expect([await check({}), await check({ cacheWrite: 100 })]).toEqual([true, false])
})
