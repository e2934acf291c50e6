import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { Builtin } from './builtin'
import { CATALOGUE, recommendedFor, type DownloadsOptions } from './downloads'

const FILE = Buffer.concat([Buffer.from('GGUF'), randomBytes(99_996)])
const ENTRY = {
  id: 'tiny',
  label: 'Tiny',
  fromMemory: 0,
  repository: 'maker/tiny',
  revision: 'abc',
  file: 'tiny.gguf',
  bytes: FILE.length,
  sha256: createHash('sha256').update(FILE).digest('hex'),
}
const TINY = { id: 'tiny' }

type Answer = (response: ServerResponse, from: number) => void

function head(response: ServerResponse, from: number): ServerResponse {
  const range = from > 0 && { 'content-range': `bytes ${from}-${FILE.length - 1}/${FILE.length}` }
  return response.writeHead(from > 0 ? 206 : 200, { 'content-length': FILE.length - from, ...range })
}
const whole: Answer = (response, from) => head(response, from).end(FILE.subarray(from))
const stallsHalfway: Answer = (response) => head(response, 0).write(FILE.subarray(0, 50_000))
const status = (code: number): Answer => {
  return (response) => response.writeHead(code).end()
}

/** The hub redirects to its storage, which gives each answer in turn and then repeats the last. */
async function setUp(answers: Answer[], options: DownloadsOptions = {}) {
  const starts: number[] = []
  const responses: ServerResponse[] = []
  const server = createServer(({ url, headers }, response) => {
    if (url === '/maker/tiny/resolve/abc/tiny.gguf') return response.writeHead(302, { location: '/storage' }).end()
    const from = Number(headers.range?.match(/\d+/) ?? 0)
    responses.push(response)
    return (answers[starts.push(from) - 1] ?? answers.at(-1))?.(response, from)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const home = mkdtempSync(join(tmpdir(), 'footnote-shelf-'))
  const env = {
    HF_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    FOOTNOTE_MODELS_DIR: join(home, 'elsewhere'),
  }
  const settings = { isLocalOnly: false }
  const opened: Builtin[] = []
  const open = () => {
    const host = { home, env, fetch, fork: vi.fn() }
    const builtin = new Builtin(host, () => settings.isLocalOnly, { catalogue: [ENTRY], retryMs: 0, ...options })
    opened.push(builtin)
    const state = async () => (await builtin.handlers.listBuiltinModels(undefined))[0]
    const until = (expected: object) => expect.poll(state, { timeout: 20_000, interval: 5 }).toMatchObject(expected)
    return { builtin, state, until, ...builtin.handlers }
  }
  onTestFinished(async () => {
    await Promise.all(opened.map((builtin) => builtin.close()))
    server.close().closeAllConnections()
    rmSync(home, { recursive: true })
  })
  return { ...open(), open, starts, responses, settings, env, path: join(env.FOOTNOTE_MODELS_DIR, ENTRY.file) }
}

it('downloads a model once however often it is asked, and removes it', async () => {
  const { builtin, downloadBuiltinModel, removeBuiltinModel, until, starts, path } = await setUp([whole])
  expect(builtin.problemWith('tiny')).toContain('has not been downloaded')
  await Promise.all([downloadBuiltinModel(TINY), downloadBuiltinModel(TINY)])
  await until({ state: 'ready', receivedBytes: FILE.length, problem: null, isRecommended: true })
  await downloadBuiltinModel(TINY)
  expect(readFileSync(path).equals(FILE)).toBe(true)
  expect([starts, builtin.problemWith('tiny'), builtin.readyModels()]).toEqual([[0], null, ['tiny']])

  await removeBuiltinModel(TINY)
  await until({ state: 'absent', receivedBytes: 0 })
})

it('goes on by itself after a cut', async () => {
  const { downloadBuiltinModel, until, starts, responses } = await setUp([stallsHalfway, status(503), whole])
  await downloadBuiltinModel(TINY)
  await until({ state: 'downloading', receivedBytes: 50_000 })
  responses[0]?.destroy()
  await until({ state: 'ready' })
  expect(starts).toEqual([0, 50_000, 50_000])
})

it('says that a download stopped halfway, and resumes it after a restart', async () => {
  const down = status(503)
  const first = await setUp([stallsHalfway, down, down, down, whole])
  await first.downloadBuiltinModel(TINY)
  await first.until({ receivedBytes: 50_000 })
  first.responses[0]?.destroy()
  await first.until({ state: 'paused', problem: expect.stringContaining('stopped at 50% (the server answered 503)') })
  expect(first.builtin.readyModels()).toEqual([])

  const second = first.open()
  expect(second.builtin.problemWith('tiny')).toBe('The download of Tiny stopped at 50%. Resume it in Settings.')
  await second.downloadBuiltinModel(TINY)
  await second.until({ state: 'ready' })
  expect(first.starts.at(-1)).toBe(50_000)
})

it('gives up on a server that says nothing', async () => {
  const { downloadBuiltinModel, until } = await setUp([() => undefined], { stallMs: 1 })
  await downloadBuiltinModel(TINY)
  await until({ state: 'absent', problem: expect.stringContaining('stopped sending') })
})

it.each<[string, Answer, object]>([
  ['the rest', whole, { state: 'ready' }],
  ['the whole file', (response) => whole(response, 0), { state: 'ready' }],
  ['another range', (response) => whole(response, 10), { state: 'paused', receivedBytes: 50_000 }],
  ['a refusal', status(403), { state: 'paused', problem: expect.stringContaining('refused the download (403)') }],
  [
    'a sign-in page',
    (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Sign in'),
    { state: 'paused', receivedBytes: 50_000, problem: expect.stringContaining('sign-in page') },
  ],
  [
    'other bytes',
    (response, from) => head(response, from).end(randomBytes(FILE.length - from)),
    { state: 'absent', problem: expect.stringContaining('failed its checksum') },
  ],
])('pauses, and on resuming is sent %s', async (_, answer, expected) => {
  const { downloadBuiltinModel, pauseDownload, state, until } = await setUp([stallsHalfway, answer])
  await downloadBuiltinModel(TINY)
  await until({ receivedBytes: 50_000 })
  await pauseDownload(TINY)
  expect(await state()).toMatchObject({ state: 'paused', receivedBytes: 50_000, problem: null })
  await downloadBuiltinModel(TINY)
  await until(expected)
})

it('removes a download that is under way', async () => {
  const { downloadBuiltinModel, removeBuiltinModel, until, path } = await setUp([stallsHalfway])
  await downloadBuiltinModel(TINY)
  await until({ receivedBytes: 50_000 })
  await removeBuiltinModel(TINY)
  expect(existsSync(`${path}.part`)).toBe(false)
})

it('asks for nothing when the disk has no room', async () => {
  const { downloadBuiltinModel, until, starts } = await setUp([whole], { freeBytes: () => Promise.resolve(1e8) })
  await downloadBuiltinModel(TINY)
  await until({ state: 'absent', problem: expect.stringContaining('has 0.1 GB free') })
  expect(starts).toEqual([])
})

it('names a folder that it cannot write to', async () => {
  const { downloadBuiltinModel, until, env } = await setUp([whole])
  writeFileSync(env.FOOTNOTE_MODELS_DIR, 'a file')
  await downloadBuiltinModel(TINY)
  await until({ problem: expect.stringContaining(`could not be saved in ${env.FOOTNOTE_MODELS_DIR}`) })
})

it('stops when Local only is switched on, and will not start again', async () => {
  const { downloadBuiltinModel, until, starts, responses, settings } = await setUp([stallsHalfway])
  await downloadBuiltinModel(TINY)
  await until({ receivedBytes: 50_000 })
  settings.isLocalOnly = true
  responses[0]?.end(FILE.subarray(50_000))
  await until({ state: 'paused', problem: expect.stringContaining('Local only') })
  expect(() => downloadBuiltinModel(TINY)).toThrow('Local only blocks downloads')
  expect(starts).toEqual([0])
})

it('refuses an unknown model, and a mirror that is no address', async () => {
  const { downloadBuiltinModel, env } = await setUp([whole])
  expect(() => downloadBuiltinModel({ id: 'huge' })).toThrow('There is no built-in model “huge”. Use tiny.')
  env.HF_ENDPOINT = 'mirror'
  expect(() => downloadBuiltinModel(TINY)).toThrow('HF_ENDPOINT is not a web address')
})

it('pins every model, and recommends one by memory', () => {
  for (const { revision, sha256 } of CATALOGUE) expect(`${revision} ${sha256}`).toMatch(/^[\da-f]{40} [\da-f]{64}$/)
  const recommended = [3.8, 7.6, 15.5, 31.2].map((gibibytes) => recommendedFor(gibibytes * 2 ** 30)?.id)
  expect(recommended).toEqual(['qwen3.5-2b', 'qwen3.5-4b', 'qwen3.5-4b', 'qwen3.5-9b'])
})
