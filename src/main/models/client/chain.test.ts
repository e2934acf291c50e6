import { describe, expect, test, vi } from 'vitest'
import type { Silence } from '@shared/runs/events'
import { Client, KEY, serve } from '@testing/provider-client'
import { groqLimit, LASTING, PASSING } from '@testing/provider-errors'
import { answers, delta, inTurn, refusal, says, type Answer } from '@testing/provider-servers'
import { BuiltinOverflowError } from '../builtin/builtin'
import { ModelUnavailableError, type ChatReply, type Meter } from '../chat'
import { ProviderError } from '../provider-error'
import { retryHintOf } from './failures'

const BEGUN = delta({ content: 'The first' })
const NOTHING = { inputTokens: 0, outputTokens: 0, costUsd: 0 }

test.each(PASSING)('%s is asked again after %s', async (provider, _, answer) => {
  const server = await serve(provider, (request) => (server.requests.length === 1 ? answer : answers(request, 'Yes.')))
  const client = new Client([server])
  expect(await client.ask()).toMatchObject({ text: 'Yes.' })
  expect(client.settled).toMatchObject([{ failure: expect.any(String) }, { failure: null }])
})

test.each(LASTING)('%s is left at once after %s', async (provider, _, answer, reason) => {
  const [first, second] = [await serve(provider, () => answer), await serve('lmstudio', () => says('Yes.'), 'spare')]
  const client = new Client([first, second])
  expect([await client.ask(), await client.ask()]).toMatchObject([{ model: 'spare' }, { model: 'spare' }])
  expect(first.requests).toHaveLength(1)
  expect(client.notices).toEqual([expect.stringMatching(/^Switched to lmstudio:spare/)])
  expect(client.notices[0]).toMatch(reason)
})

test.each([
  [{ 'retry-after-ms': '250', 'retry-after': '9' }, '', 250],
  [{ 'retry-after': '9' }, '', 9000],
  [{ 'retry-after': new Date(30_000).toUTCString() }, '', 30_000],
  [{}, 'Please try again in 1m2.5s.', 62_500],
  [{}, 'Please retry in 57.2s', 57_200],
  [{}, '{"retryDelay": "34s"}', 34_000],
  [{ 'x-ratelimit-remaining-requests': '0', 'x-ratelimit-reset-requests': '2m59.56s' }, '', 179_560],
  [{ 'x-ratelimit-remaining-tokens': '0', 'x-ratelimit-reset-tokens': '172ms' }, '', 172],
  [{ 'retry-after': 'soon', 'x-ratelimit-reset-requests': '3h' }, '', null],
])('the hint in %j %s is read', (headers, body, ms) => {
  expect(retryHintOf(new ProviderError(429, body, new Headers(headers)), 0)).toBe(ms)
})

describe('a wait', () => {
  test('that is long sends calls to the next model until it is over', async () => {
    const first = await serve('groq', inTurn(groqLimit('40s'), says('Yes.')))
    const client = new Client([first, await serve('ollama', (request) => answers(request, 'Yes.'), 'spare')])
    expect([await client.ask(), await client.ask()]).toMatchObject([{ model: 'spare' }, { model: 'spare' }])
    client.skip(41_000)
    expect(await client.ask()).toMatchObject({ model: 'm' })
  })

  test('is sat out by every call where there is no other model, and they then go one by one', async () => {
    const server = await serve('groq', inTurn(groqLimit('40s'), says('Yes.')))
    const client = new Client([server])
    const first = client.ask()
    await vi.waitUntil(() => client.retries.length > 0)
    const others = [client.ask(), client.ask(), client.ask()]
    client.skip(41_000)

    expect(await Promise.all([first, ...others])).toMatchObject(Array(4).fill({ text: 'Yes.' }))
    expect(client.retries).toEqual([expect.stringMatching(/^Trying groq:m again in 40 s.*Used 5034/)])
    expect([server.requests.length, server.mostAtOnce]).toEqual([5, 1])
  })

  test('is sat out for the soonest model when all are limited', async () => {
    const slow = await serve('groq', () => groqLimit('90s'))
    const client = new Client([slow, await serve('groq', inTurn(groqLimit('20s'), says('Yes.')), 'soon')])
    const reply = client.ask()
    await vi.waitUntil(() => client.notices.some((notice) => notice.startsWith('Waiting')))
    client.skip(21_000)
    expect(await reply).toMatchObject({ model: 'soon' })
  })
})

test('Ollama gets one request at a time, and the queue is not taken for a stall', async () => {
  const server = await serve('ollama', (request) => {
    client.skip(10 * 60_000)
    return answers(request, 'Yes.')
  })
  const client: Client = new Client([server])
  await Promise.all([client.ask(), client.ask(), client.ask()])
  expect([server.requests.length, server.mostAtOnce]).toEqual([3, 1])
})

test('a stream that died while the machine slept is asked for again', async () => {
  const client = new Client([await serve('openai', inTurn({ pieces: [BEGUN], after: 'silence' }, says('Yes.')))])
  const onText = (text: string): void => client.skip(text === 'The first' ? 8 * 3_600_000 : 0)
  expect(await client.ask({}, { onText })).toMatchObject({ text: 'Yes.' })
  expect(client.settled[0]?.failure).toMatch(/stayed silent/)
})

test('a request that one model refuses goes to the next, and the others stay with the first', async () => {
  const first = await serve('openai', inTurn(refusal(400, 'Something new is wrong'), says('Yes.')))
  const client = new Client([first, await serve('lmstudio', () => says('Yes.'), 'spare')])
  expect([await client.ask(), await client.ask()]).toMatchObject([{ model: 'spare' }, { model: 'm' }])
  expect(client.notices).toEqual([expect.stringMatching(/^Switched to lmstudio:spare.*Something new is wrong/)])
})

describe('a model that sends nothing', () => {
  /** Lets 50 seconds pass at each report of the silence. */
  function waitOut(client: Client) {
    const silences: (Silence | null)[] = []
    const onSilence = (silence: Silence | null) => {
      silences.push(silence)
      client.skip(silence ? 50_000 : 0)
    }
    const outcome = client.ask({}, { onSilence })
    setTimeout(() => client.skip(10_000), 100)
    return { silences, outcome }
  }

  test('is timed aloud, and given up after five minutes without being asked again', async () => {
    const server = await serve('anthropic', () => ({ pieces: [], after: 'silence' }))
    const { silences, outcome } = waitOut(new Client([server]))
    await expect(outcome).rejects.toThrow(/anthropic:m: Anthropic at .* sent no reply for 5 minutes/)
    expect(silences.at(0)).toEqual({ model: 'anthropic:m', seconds: 10, limitSeconds: 300 })
    expect([silences.at(-1), server.requests.length]).toEqual([null, 1])
  })

  test.each([
    ['a keep-alive', 'openrouter', ': OPENROUTER PROCESSING\n\n'],
    ['nothing, on this machine,', 'lmstudio', ''],
  ] as const)('but %s is given a quarter of an hour', async (_, provider, keepAlive) => {
    const server = await serve(provider, () => ({ pieces: [], after: 'silence', keepAlive }))
    await expect(waitOut(new Client([server])).outcome).rejects.toThrow(/sent no reply for 15 minutes/)
  })
})

test('a call outlasts eleven failures in a row', async () => {
  const faults = Array.from({ length: 11 }, (_, index): Answer =>
    index % 2 ? { status: 500 } : { pieces: [BEGUN], after: 'cut' },
  )
  const client = new Client([await serve('openai', inTurn(...faults, says('Yes.')))])
  expect(await client.ask()).toMatchObject({ text: 'Yes.' })
})

describe('when every model has failed', () => {
  test('each has a line with its reason, and no key', async () => {
    const gone = await serve('ollama', () => ({}))
    const unset = { access: { ...gone.access, provider: 'groq', problem: 'Groq needs an API key.' } } as const
    const client = new Client([await serve('openai', () => refusal(503, `No backend for ${KEY}`)), gone, unset])
    await gone.close()

    const error = await client.ask().catch((thrown: unknown) => thrown)
    expect(error).toBeInstanceOf(ModelUnavailableError)
    expect(error).toMatchObject({ mayServeOthers: true })
    expect(String(error).split('\n')).toEqual([
      expect.stringMatching(/openai:m: .*HTTP 503.*No backend for \[key\]/),
      expect.stringMatching(/^ollama:m: No reply came from Ollama at .*ECONNREFUSED/),
      'groq:m: Groq needs an API key.',
    ])
    expect(JSON.stringify([client.settled, client.notices])).not.toContain(KEY)
  })

  test('a server that is not there has cost three tries', async () => {
    const gone = await serve('compatible', () => ({}))
    await gone.close()
    const client = new Client([gone])
    await expect(client.ask()).rejects.toMatchObject({ mayServeOthers: false })
    expect(client.settled).toMatchObject([NOTHING, NOTHING, NOTHING])
  })
})

describe('the meter', () => {
  test('is settled once for each attempt: nothing if turned away, an estimate if broken', async () => {
    const server = await serve('openai', inTurn(refusal(429, 'Wait'), { pieces: [BEGUN], after: 'cut' }, says('Yes.')))
    const client = new Client([server], { prices: { m: { input: 1000, output: 5000 } } })
    expect(await client.ask()).toMatchObject({ usage: { costUsd: 0.2 } })
    expect(client.settled).toMatchObject([
      NOTHING,
      { inputTokens: 19 },
      { inputTokens: 100, costUsd: 0.2, failure: null },
    ])
  })

  test('under a cap, takes a reasoning model’s broken reply at its whole allowance', async () => {
    const client = new Client([await serve('openai', inTurn({ pieces: [BEGUN], after: 'cut' }, says('Yes.')), 'gpt-6')])
    const meter: Meter = { admit: async (plan) => ({ ...(await client.meter.admit(plan)), isCapped: true }) }
    await client.ask({}, { meter })
    expect(client.settled).toMatchObject([{ outputTokens: 4100 }, { outputTokens: 20 }])
  })

  test('sets the output allowance, and may pass a call to a model that it can pay for', async () => {
    const [dear, free] = [
      await serve('openai', () => says('Yes.'), 'gpt-4o'),
      await serve('lmstudio', () => says('Yes.')),
    ]
    const meter: Meter = {
      admit: async ({ price }) =>
        price?.input === 0 ? { maxOutputTokens: 40, settle: () => {} } : 'the cap was reached',
    }
    expect(await new Client([dear]).ask({}, { meter })).toEqual({ ok: false, reason: 'the cap was reached' })
    expect(await new Client([dear, free]).ask({}, { meter })).toMatchObject({ model: 'm' })
    expect([dear.requests.length, free.requests[0]?.body.max_tokens]).toEqual([0, 40])
  })
})

describe('an abort', () => {
  test.each(['openai', 'anthropic', 'ollama'] as const)('ends a call to %s, and any in its queue', async (provider) => {
    const controller = new AbortController()
    const server = await serve(provider, () => {
      controller.abort(new Error('Cancelled'))
      return { pieces: [], after: 'silence' }
    })
    const client = new Client([server])
    const asked = await Promise.allSettled([1, 2].map(() => client.ask({}, { signal: controller.signal })))
    expect(asked).toMatchObject(Array(2).fill({ reason: { message: 'Cancelled' } }))
    expect(client.settled).toMatchObject(Array(provider === 'ollama' ? 1 : 2).fill({ failure: 'cancelled' }))
  })

  test.each([429, 503])('ends the wait after a %i', async (status) => {
    const controller = new AbortController()
    const server = await serve('openai', () => ({ status, headers: { 'retry-after': '100' } }))
    const asked = new Client([server]).ask({}, { signal: controller.signal, onRetry: () => controller.abort() })
    await expect(asked).rejects.toThrow(/abort/i)
    expect(server.requests).toHaveLength(1)
  })
})

describe('the built-in model', () => {
  const builtin = {
    access: { provider: 'builtin', model: '/models/own.gguf', address: '', key: null, problem: null },
  } as const
  const usage = { inputTokens: 9, outputTokens: 2, costUsd: 0 }
  const reply: ChatReply = { ok: true, model: 'own.gguf', text: 'Yes.', toolCalls: [], truncated: false, usage }

  test('is free, and is tried once more after a crash or an overflow', async () => {
    const faults = [new Error('It crashed.'), new BuiltinOverflowError(4096)]
    const client = new Client([builtin], {}, async () => (faults.length > 0 ? Promise.reject(faults.shift()) : reply))
    expect(await client.ask({ maxOutputTokens: 6000 })).toEqual(reply)
    expect(client.model.contextTokens).toBe(4096)
  })

  test.each([
    [new Error('It crashed.'), 2],
    [new ModelUnavailableError('It cannot be loaded.'), 1],
  ])('is given up after “%s”', async (error, attempts) => {
    const client = new Client([builtin], {}, () => Promise.reject(error))
    await expect(client.ask()).rejects.toThrow(`builtin:own.gguf: ${error.message}`)
    expect(client.settled).toHaveLength(attempts)
  })
})

test('the reader has the writer’s chain behind it, and what fails one is spared the other', async () => {
  const [cheap, strong] = [
    await serve('groq', () => refusal(401, 'No'), 'cheap'),
    await serve('openai', () => says('Yes.')),
  ]
  const client = new Client([])
  const plan = { contextTokens: 32_000, prices: {}, tracing: null }
  const { reader, writer } = client.hub.modelsFor({
    ...plan,
    chain: [cheap.access, strong.access],
    reader: cheap.access,
  })
  for (const model of [reader, writer]) {
    client.model = model
    expect(await client.ask()).toMatchObject({ model: 'm' })
  }
  expect(cheap.requests).toHaveLength(1)
})
