import { createHash, randomBytes } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { sizeOf } from '../platform/files'
import { download, partOf } from './download'

const FILE = randomBytes(900)
const sha256 = createHash('sha256').update(FILE).digest('hex')

/** One process's download, whose server sends only when it is told to. */
function start(path: string) {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>()
  const writer = writable.getWriter()
  let sent = sizeOf(partOf(path))
  const init = { status: 206, headers: { 'content-range': `bytes ${sent}-899/900` } }
  const fetch = () => Promise.resolve(new Response(readable, init))
  const options = { fetch, signal: new AbortController().signal, retryMs: 0 }
  return {
    ended: download({ url: 'http://127.0.0.1/model', path, bytes: FILE.length, sha256 }, options),
    async sendUpTo(end: number) {
      await writer.write(FILE.subarray(sent, (sent = end)))
      if (end === FILE.length) await writer.close().catch(() => undefined)
    },
  }
}

test('two processes may download one file at once', async () => {
  const path = join(makeFolder(), 'model.bin')
  const first = start(path)
  await first.sendUpTo(300)
  await expect.poll(() => sizeOf(partOf(path)), { interval: 5 }).toBe(300)
  const second = start(path)
  await second.sendUpTo(600)
  await first.sendUpTo(700)
  await second.sendUpTo(900)
  await second.ended
  await first.sendUpTo(900)
  await first.ended
  expect(readFileSync(path)).toEqual(FILE)
  expect(readdirSync(dirname(path))).toEqual(['model.bin'])
})
