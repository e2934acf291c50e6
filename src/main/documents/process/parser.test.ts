import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { afterEach, expect, it, vi } from 'vitest'
import { createParser, type Parser, type ParserOptions } from './parser'

/** Does what the file's name says, and otherwise answers with that name. */
const CHILD = `
  process.on('message', ({ request: { path: name } }) => {
    if (name === 'crash') process.exit(1)
    if (name === 'glutton') process.kill(process.pid, 'SIGKILL')
    while (name === 'hang');
    if (name === 'plod') return void setInterval(() => process.send('progress'), 5)
    process.send(name === 'babble' ? { ok: true } : { ok: false, cause: 'empty', reason: name })
  })`

const parsers: Parser[] = []
afterEach(() => Promise.all(parsers.splice(0).map((parser) => parser.close())))

function setUp(options: ParserOptions = {}, command = process.execPath) {
  const children: ChildProcess[] = []
  const fork = () => {
    const child = spawn(command, ['-e', CHILD], { stdio: ['ignore', 'pipe', 'pipe', 'ipc'], serialization: 'advanced' })
    children.push(child)
    return child
  }
  const parser = createParser({ fork }, options)
  parsers.push(parser)
  const parse = (name: string, signal?: AbortSignal) => parser.parse({ path: name, name, password: null }, signal)
  return { parser, parse, children }
}

it('starts no child until asked, and then at most two', async () => {
  const { parse, children } = setUp()
  expect(children).toHaveLength(0)
  const names = ['a', 'b', 'c', 'd', 'e']
  expect(await Promise.all(names.map((name) => parse(name)))).toMatchObject(names.map((reason) => ({ reason })))
  expect(children).toHaveLength(2)
})

it.each(['crash', 'babble'])('loses one file to a %s', async (name) => {
  const { parse } = setUp({ maxChildren: 1 })
  expect(await Promise.all([parse(name), parse('next')])).toMatchObject([{ cause: 'crashed' }, { reason: 'next' }])
})

it.skipIf(process.platform === 'win32')('tries a file once more when something else kills its child', async () => {
  const { parse, children } = setUp({ maxChildren: 1 })
  const outcome = parse('innocent')
  children[0]!.kill('SIGKILL')
  expect(await outcome).toMatchObject({ reason: 'innocent' })
  expect(await parse('glutton')).toMatchObject({ cause: 'crashed' })
  expect(children).toHaveLength(3)
})

it('kills a child that misses the deadline', async () => {
  const { parse, children } = setUp({ deadlineMs: 1 })
  expect(await parse('hang')).toMatchObject({ cause: 'crashed', reason: expect.stringContaining('took too long') })
  expect(children[0]?.killed).toBe(true)
})

it('puts off the deadline while a child reports progress', async () => {
  const { parse, children } = setUp({ deadlineMs: 60_000 })
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  const outcome = parse('plod')
  for (let step = 0; step < 3; step++) {
    await once(children[0]!, 'message')
    vi.advanceTimersByTime(40_000)
  }
  expect(children[0]?.killed).toBe(false)
  vi.advanceTimersByTime(40_000)
  vi.useRealTimers()
  expect(await outcome).toMatchObject({ cause: 'crashed' })
})

it('rejects aborted files, whether running or waiting, and goes on', async () => {
  const { parse } = setUp({ maxChildren: 1 })
  const controller = new AbortController()
  const results = Promise.allSettled([
    parse('hang', controller.signal),
    parse('hang', controller.signal),
    parse('next'),
  ])
  controller.abort('stop')
  expect(await results).toMatchObject([{ reason: 'stop' }, { reason: 'stop' }, { value: { reason: 'next' } }])
})

it('shows pages while every reader is busy, and keeps that child when a page is no longer wanted', async () => {
  const { parser, parse, children } = setUp({ maxChildren: 1 })
  void parse('hang')
  const controller = new AbortController()
  const skipped = parser.renderPage({ path: 'a', password: null, page: 1, width: 100 }, controller.signal)
  controller.abort('stop')
  await expect(skipped).rejects.toBe('stop')
  expect(await parser.pageSizes({ path: 'b', password: null })).toMatchObject({ reason: 'b' })
  expect(children).toHaveLength(2)
})

it('ends an idle child, and starts another when needed', async () => {
  const { parse, children } = setUp({ idleMs: 1 })
  await parse('a')
  await Promise.all(children.map((child) => once(child, 'exit')))
  expect(await parse('b')).toMatchObject({ reason: 'b' })
  expect(children).toHaveLength(2)
})

it('reports a child that cannot start', async () => {
  expect(await setUp({}, 'no-such-program').parse('a')).toMatchObject({ cause: 'crashed' })
})

it('settles every file and ends its children on closing', async () => {
  const { parser, parse, children } = setUp({ maxChildren: 1 })
  const unfinished = [parse('hang'), parse('waiting')]
  await parser.close()
  expect(await Promise.all([...unfinished, parse('late')])).toMatchObject(Array(3).fill({ cause: 'crashed' }))
  expect(children.map((child) => child.signalCode)).toEqual(['SIGKILL'])
})
