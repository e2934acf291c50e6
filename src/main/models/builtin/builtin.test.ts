import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { ModelUnavailableError } from '../chat'
import { Builtin, BuiltinOverflowError } from './builtin'
import type { RuntimeOptions } from './runtime'

/** Does what the prompt says, and otherwise answers with it. */
const CHILD = `
  let isBusy = false
  process.on('message', ({ turns: [{ text }], useGpu, threads }) => {
    if (text === 'crash' || isBusy) process.exit(1)
    if (text === 'babble') return process.send('?')
    if (text === 'long') return process.send({ type: 'overflow', contextTokens: 2048 })
    if (text === 'runtime' || text === 'model') return process.send({ type: 'unloadable', part: text, reason: 'no' })
    isBusy = true
    process.send({ type: 'progress', text: text[0] })
    if (text !== 'hang') setImmediate(() => {
      isBusy = false
      const said = text === 'hardware' ? useGpu + ' ' + threads : text
      process.send({ type: 'generated', text: said, truncated: false, inputTokens: 3, outputTokens: 1 })
    })
  })`

function setUp(options: RuntimeOptions = {}, env = {}, command = process.execPath) {
  const home = mkdtempSync(join(tmpdir(), 'footnote-builtin-'))
  const [path, other] = [join(home, 'mine.gguf'), join(home, 'other.gguf')]
  for (const file of [path, other]) writeFileSync(file, 'GGUF')
  const children: ChildProcess[] = []
  const fork = () => {
    const child = spawn(command, ['-e', CHILD], { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] })
    children.push(child)
    return child
  }
  const builtin = new Builtin({ home, env, fetch, fork }, () => true, options)
  onTestFinished(async () => {
    await builtin.close()
    rmSync(home, { recursive: true })
  })
  const send = (
    text: string,
    { model = path, signal = new AbortController().signal, onText = (_text: string) => {} } = {},
  ) => builtin.send(model, { messages: [{ role: 'user', text }], maxOutputTokens: 10 }, { signal, onText })
  return { builtin, send, children, home, path, other }
}

it('starts one process when asked, and gives it one request at a time', async () => {
  const { send, children } = setUp()
  expect(children).toHaveLength(0)
  const streamed: string[] = []
  const replies = await Promise.all(['one', 'two'].map((text) => send(text, { onText: (part) => streamed.push(part) })))
  const usage = { inputTokens: 3, outputTokens: 1, costUsd: 0 }
  expect(replies).toMatchObject([{ text: 'one', model: 'mine.gguf', usage }, { text: 'two' }])
  expect([streamed, children.length]).toEqual([['', 'o', 't'], 1])
})

it('holds one model at a time', async () => {
  const { send, children, other } = setUp()
  await Promise.all([send('one'), send('two', { model: other })])
  expect(children.map(({ signalCode }) => signalCode)).toEqual(['SIGKILL', null])
})

it.each(['crash', 'babble'])('loses one request to a %s', async (text) => {
  const { send } = setUp()
  expect(await Promise.allSettled([send(text), send('next')])).toMatchObject([
    { reason: { name: 'Error', message: expect.stringContaining('The built-in model failed') } },
    { value: { text: 'next' } },
  ])
})

it('leaves the GPU alone after a crash, or when told to', async () => {
  const { send } = setUp()
  expect((await send('hardware')).text).toBe('true null')
  await expect(send('crash')).rejects.toThrow('code 1')
  expect((await send('hardware')).text).toBe('false null')
  expect((await setUp({}, { FOOTNOTE_GPU: 'off', FOOTNOTE_THREADS: '3' }).send('hardware')).text).toBe('false 3')
})

it('kills a process that stalls', async () => {
  const { send, children } = setUp({ stallMs: 1 })
  await expect(send('hang')).rejects.toThrow('stopped answering')
  expect(children[0]?.signalCode).toBe('SIGKILL')
})

it('stops aborted requests, whether running or waiting, and goes on', async () => {
  const { send, children } = setUp()
  const controller = new AbortController()
  const options = { signal: controller.signal, onText: () => controller.abort('stop') }
  const results = await Promise.allSettled([send('hang', options), send('hang', options), send('next')])
  expect(results).toMatchObject([{ reason: 'stop' }, { reason: 'stop' }, { value: { text: 'next' } }])
  expect(children.map(({ signalCode }) => signalCode)).toEqual(['SIGKILL', null])
})

it('unloads an idle model, and loads it again', async () => {
  const { send, children } = setUp({ idleMs: 1 })
  await send('one')
  await Promise.all(children.map((child) => once(child, 'exit')))
  expect([(await send('two')).text, children.length]).toEqual(['two', 2])
})

it('settles every request and ends its process on closing', async () => {
  const { builtin, send, children } = setUp()
  const started = Promise.withResolvers<string>()
  const unfinished = Promise.allSettled([send('hang', { onText: started.resolve }), send('waiting')])
  await started.promise
  await builtin.close()
  expect(await unfinished).toMatchObject([{ status: 'rejected' }, { status: 'rejected' }])
  expect(children.map(({ signalCode }) => signalCode)).toEqual(['SIGKILL'])
})

it('tells an overflow from a model that cannot load', async () => {
  const { send } = setUp()
  await expect(send('long')).rejects.toEqual(new BuiltinOverflowError(2048))
  await expect(send('runtime')).rejects.toThrow('optional packages')
  await expect(send('model')).rejects.toBeInstanceOf(ModelUnavailableError)
  await expect(send('hello', { model: 'qwen3.5-4b' })).rejects.toBeInstanceOf(ModelUnavailableError)
})

it('reports a process that cannot start', async () => {
  await expect(setUp({}, {}, 'no-such-program').send('one')).rejects.toThrow('ENOENT')
})

it('checks a file of the user’s own', () => {
  const { builtin, home, path, other } = setUp()
  writeFileSync(other, 'GG')
  expect([path, other, home, join(home, 'gone.gguf'), 'llama'].map((model) => builtin.problemWith(model))).toEqual([
    null,
    expect.stringContaining('is not a GGUF file'),
    expect.stringContaining('is not a GGUF file'),
    expect.stringContaining('There is no model file'),
    expect.stringContaining('Use qwen3.5-2b'),
  ])
})
