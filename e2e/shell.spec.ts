import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import type { Bridge } from '../src/shared/contract/bridge'
import { expect, test } from './support/fixtures'
import { homeIn, spawnElectron } from './support/launch'

const USER_VERSION_OFFSET = 60

test('the page has no Node, runs no inline script, reaches nothing else, and has malformed calls refused', async ({
  launch,
}) => {
  const requested: unknown[] = []
  const server = createServer((request, response) => response.end(String(requested.push(request.url))))
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  const elsewhere = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
  const { app, page } = await launch()
  const home = page.url()

  expect(await page.evaluate(() => ['require', 'process', 'Buffer'].filter((name) => name in window))).toEqual([])

  const violated = await page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective))
        document.head.append(Object.assign(document.createElement('script'), { text: 'document.title = "ran"' }))
      }),
  )
  expect(violated).toBe('script-src-elem')
  expect(await page.title()).toBe('Footnote')

  expect(await page.evaluate((url) => fetch(url, { mode: 'no-cors' }).catch(() => 'refused'), elsewhere)).toBe(
    'refused',
  )
  expect(await page.evaluate((url) => window.open(url), elsewhere)).toBeNull()

  const afterNavigating = await app.evaluate(async ({ BrowserWindow }, url) => {
    const [contents, ...others] = BrowserWindow.getAllWindows().map((window) => window.webContents)
    const prevented = await new Promise((resolve) => {
      contents?.once('will-frame-navigate', (event) => resolve(event.defaultPrevented))
      void contents?.executeJavaScript(`location.href = ${JSON.stringify(url)}`)
    })
    return { prevented, url: contents?.getURL(), otherWindows: others.length }
  }, elsewhere)
  expect(afterNavigating).toEqual({ prevented: true, url: home, otherWindows: 0 })
  expect(requested).toEqual([])
  server.close()

  const call = (name: string, input?: unknown): Promise<unknown> =>
    page.evaluate((args) => (Reflect.get(window, 'footnote') as Bridge<File>).call(args.name, args.input), {
      name,
      input,
    })

  for (const [name, input] of [
    ['noSuchCall', {}],
    ['constructor', {}],
    ['run', { question: 42 }],
    ['getThread', null],
    ['stream', { runId: 'a', streamId: 'b', afterSeq: -1 }],
    ['copyText', { text: ['not text'] }],
  ] as const) {
    expect(await call(name, input), name).toEqual({ ok: false, message: expect.any(String) })
  }
  expect(await call('listThreads')).toEqual({ ok: true, value: [] })
})

test('a second instance hands over to the first and exits', async ({ launch, scratch, display }) => {
  const { app, composer } = await launch()
  const told = await app.evaluateHandle((electron) => ({
    once: new Promise((resolve) => electron.app.once('second-instance', () => resolve(true))),
  }))

  expect(await once(spawnElectron(scratch, display.env), 'exit')).toEqual([0, null])
  expect(await told.evaluate((handle) => handle.once)).toBe(true)
  expect(app.windows()).toHaveLength(1)
  await expect(composer).toBeVisible()
})

test('a database from a newer version is refused with its message, and left untouched', async ({ launch, scratch }) => {
  const first = await launch()
  await expect(first.history).toHaveText('Your research will be listed here.')
  await first.quit()
  const path = join(homeIn(scratch), 'footnote.db')
  const newer = readFileSync(path)
  newer.writeUInt32BE(9_999, USER_VERSION_OFFSET)
  writeFileSync(path, newer)

  const second = await launch()
  await expect(second.page.getByRole('alert')).toHaveText(/Footnote could not open.*written by a newer version/)
  await second.quit()
  expect(readFileSync(path).equals(newer)).toBe(true)
})
