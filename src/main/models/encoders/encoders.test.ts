import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { plainForward, startTinyHub, tinyDeberta, tinyWeights, tinyXlmR } from '@testing/models/tiny-bert'
import { makeFolder } from '@testing/workspace'
import type { Helper } from '../../platform/host'
import { createNodeHost } from '../../platform/node-host'
import { openDatabase } from '../../store/database'
import { Encoders, type EncoderOptions } from './encoders'

const signal = new AbortController().signal
const DOWNLOAD = { FOOTNOTE_LOCAL_MODELS: 'download' }
const [SAILS, GULLS] = ['the ferry sails at dawn', 'gulls follow it']

async function setUp(variables: Record<string, string> = {}, options: EncoderOptions = {}) {
  const hub = await startTinyHub()
  const home = makeFolder()
  const db = openDatabase(join(home, 'footnote.db'))
  const env: Record<string, string> = { HF_ENDPOINT: hub.address, ...variables }
  const children: ChildProcess[] = []
  const state = { isLocalOnly: false, onFork: (_child: ChildProcess): unknown => undefined }
  const fork = (helper: Helper) => {
    const child = createNodeHost().fork(helper)
    children.push(child)
    state.onFork(child)
    return child
  }
  const encoders = new Encoders(db, { env, home, fetch, fork }, () => state.isLocalOnly, {
    ...options,
    catalogue: hub.catalogue,
  })
  onTestFinished(() => encoders.close().then(() => void db.close()))
  const choose = async (consent: 'on' | 'off', embedder: 'english' | 'multilingual' = 'english') => {
    await encoders.handlers.chooseSearchModels({ consent, embedder })
    await encoders.prepare(signal)
  }
  await encoders.prepare(signal)
  const rerank = (...texts: string[]) => encoders.reranker()?.score(SAILS, texts, signal)
  return { hub, home, env, state, children, encoders, choose, rerank }
}

test('the assembled graphs give what the weights give when worked by hand', async () => {
  const { encoders, choose, rerank } = await setUp(DOWNLOAD)
  const difference = (a: ArrayLike<number>, b: ArrayLike<number>) => Array.from(a, (value, at) => value - (b[at] ?? 0))
  const errorOfEmbedder = async (seed: number, from: number) => {
    const [first = [], second = []] = (await encoders.embedder()?.embedPassages([SAILS, GULLS], signal)) ?? []
    const [sails = [], gulls = []] = [SAILS, GULLS].map((text) => plainForward(tinyWeights(seed, false), text))
    // Their difference, since both have lost the same centre.
    const wanted = difference(sails, gulls).slice(from, from + 32)
    return Math.hypot(...difference(wanted, difference(first, second))) / Math.hypot(...wanted)
  }
  expect(await errorOfEmbedder(1, 32)).toBeLessThan(0.1)

  const texts = [GULLS, 'dawn', 'the gulls follow the ferry']
  const logits = texts.flatMap((text) => plainForward(tinyWeights(3, true), SAILS, text))
  expect(await rerank(...texts)).toEqual(logits.map((logit) => expect.closeTo(logit, 1)))
  expect(await rerank('', 'gulls '.repeat(10_000), '\uD800 [SEP] 渡轮')).toEqual(
    Array(3).fill(expect.toSatisfy(Number.isFinite)),
  )

  await choose('on', 'multilingual')
  expect(await errorOfEmbedder(2, 0)).toBeLessThan(0.1)
  const ofXlmR = texts.flatMap((text) => plainForward(tinyXlmR(), SAILS, text))
  expect(await rerank(...texts)).toEqual(ofXlmR.map((logit) => expect.closeTo(logit, 1)))
})

test('the checking model is fetched only when a claim needs it, and gives what its weights give by hand', async () => {
  const { hub, encoders } = await setUp(DOWNLOAD)
  const inferences = [
    { evidence: SAILS, claim: GULLS },
    { evidence: GULLS, claim: 'dawn' },
  ]
  expect(hub.requests.filter((path) => path.includes('checker'))).toEqual([])
  expect(await encoders.checker.entail(inferences, signal)).toBeNull()

  expect(await encoders.checker.prepare(signal)).toBeNull()
  const wanted = inferences.map(({ evidence, claim }) => {
    const odds = plainForward(tinyDeberta(), evidence, claim).map(Math.exp)
    const [implies = 0, , denies = 0] = odds.map((one) => one / odds.reduce((a, b) => a + b))
    return { implies: expect.closeTo(implies, 3), denies: expect.closeTo(denies, 3) }
  })
  expect(await encoders.checker.entail(inferences, signal)).toEqual(wanted)
})

test('consent to search’s models is no consent to the checking model, whose failure is explained', async () => {
  const { hub, state, encoders, choose } = await setUp()
  await choose('on')
  expect([await encoders.checker.prepare(signal), hub.requests.length]).toEqual([null, 4])
  state.isLocalOnly = true
  await encoders.handlers.chooseSearchModels({ checking: 'on' })
  expect(await encoders.checker.prepare(signal)).toContain('Local only blocks downloads')
  expect(encoders.embedder()).not.toBeNull()
})

test('nothing is fetched before consent or under Local only, and then only what was chosen, once', async () => {
  const { hub, state, encoders, choose } = await setUp()
  expect([encoders.embedder(), encoders.reranker(), encoders.notes()]).toEqual([null, null, []])
  state.isLocalOnly = true
  await choose('on')
  expect(encoders.notes()).toEqual(Array(2).fill(expect.stringContaining('Local only blocks downloads')))
  expect(hub.requests).toEqual([])

  state.isLocalOnly = false
  await choose('on')
  await choose('on')
  expect([hub.requests.length, encoders.notes(), encoders.embedder()?.id]).toEqual([4, [], 'english'])
  await choose('on', 'multilingual')
  expect([hub.requests.length, encoders.embedder()?.isMultilingual, encoders.reranker()?.isMultilingual]).toEqual([
    8,
    true,
    true,
  ])
  await choose('off')
  expect([encoders.embedder(), encoders.reranker(), encoders.notes()]).toEqual([null, null, []])
})

test('the variable overrides the choice without becoming it', async () => {
  const { hub, env, encoders, choose } = await setUp({ FOOTNOTE_LOCAL_MODELS: 'off' })
  await choose('on')
  expect(await encoders.handlers.getSearchModels(undefined)).toMatchObject({ consent: 'off', isOverridden: true })
  delete env.FOOTNOTE_LOCAL_MODELS
  expect(await encoders.handlers.getSearchModels(undefined)).toMatchObject({ consent: 'unasked', isOverridden: false })
  expect(hub.requests).toEqual([])
})

test('a model that is altered on the hub or damaged on disk is done without, and the note says why', async () => {
  const { hub, home, encoders, choose, rerank } = await setUp()
  hub.files.get('/tiny/english/resolve/english/model.safetensors')?.fill(7, 9_000, 9_010)
  await choose('on')
  expect([encoders.embedder(), encoders.notes()]).toEqual([null, [expect.stringMatching(/by keywords.*checksum/)]])

  const path = join(home, 'models', 'reranker', 'model.safetensors')
  writeFileSync(path, Buffer.alloc(statSync(path).size, 0xff))
  expect([await rerank(GULLS), encoders.reranker()]).toEqual([null, null])
  expect(encoders.notes()[1]).toMatch(/not reranked.*not a safetensors file.*delete /)
})

test('a query goes ahead of waiting passages, a crash costs nothing, and an idle process ends', async () => {
  const { encoders, children, rerank } = await setUp(DOWNLOAD, { idleMs: 50 })
  const order: string[] = []
  const batches = ['first', 'second'].map(async (name) => {
    expect(await encoders.embedder()?.embedPassages([SAILS], signal)).toHaveLength(1)
    order.push(name)
  })
  const query = rerank(GULLS)?.then(() => order.push('query'))
  children[0]?.kill('SIGKILL')
  await Promise.all([...batches, query])
  expect([order, children.length, encoders.notes()]).toEqual([['first', 'query', 'second'], 2, []])
  await expect.poll(() => children[1]?.signalCode).toBe('SIGKILL')
})

test('a process that never answers is given up, and a caller may leave sooner', async () => {
  const { encoders, state, children, rerank } = await setUp(DOWNLOAD, { deadlineMs: 100 })
  state.onFork = (child) => Object.assign(child, { send: () => true })
  const waiting = rerank(GULLS)
  await expect(encoders.embedder()?.embedQuery(SAILS, AbortSignal.timeout(1))).rejects.toThrow(/timeout/)
  expect([await waiting, children.length]).toEqual([null, 2])
  expect(encoders.notes()).toEqual([expect.stringContaining('it stopped answering')])
})

test('a model whose process is killed twice over is taken up again after a rest', async () => {
  const { encoders, state, rerank } = await setUp(DOWNLOAD, { suspendMs: 20 })
  state.onFork = (child) => child.kill('SIGKILL')
  expect([await rerank(GULLS), encoders.notes()]).toEqual([null, [expect.stringContaining('tried again')]])
  await new Promise<void>((resolve) => encoders.onChange(resolve))
  expect([encoders.reranker(), encoders.notes()]).toEqual([expect.anything(), []])
})

test('the process ends with its parent', async () => {
  const child = createNodeHost().fork('encoder')
  child.disconnect()
  expect(await once(child, 'exit')).toContainEqual(expect.toBeOneOf([0, 'SIGKILL']))
})
