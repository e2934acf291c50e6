import { setImmediate } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { describe, expect, test, vi } from 'vitest'
import { documentOf } from '@testing/documents'
import { openWebAccess, startWeb } from '@testing/web-access'
import type { WebServerOptions } from '@testing/web-server'
import { ANUBIS_CHALLENGE, behindAnubis, cloudflareChallenge, withCrawlDelay } from '@testing/web-walls'
import { webConfigFrom } from './config'
import type { Limits } from './limits'

const PAGE = '<p>The ferry leaves at nine.</p>'
const signal = new AbortController().signal
const toLoopback = () => Promise.resolve([{ address: '127.0.0.1', family: 4 }])
const refusal = (words: string) => ({ ok: false, failure: expect.any(String), reason: expect.stringContaining(words) })
const redirect = (location: string) => ({ status: 302, headers: { location } })

async function openSite(pages: WebServerOptions['pages'], limits: Partial<Limits> = {}) {
  const server = await startWeb({ pages })
  const access = openWebAccess({ limits })
  return {
    server,
    get: (path: string, stop = signal) => access.session(webConfigFrom(server.env)).fetch(server.urlOf(path), stop),
    asked: () => server.requests.map(({ url }) => new URL(url).pathname),
  }
}

describe('a page', () => {
  test('is followed through redirects, under our own name and without cookies', async () => {
    const { server, get } = await openSite({
      '/a': { status: 301, headers: { location: '/b', 'set-cookie': 'id=1' } },
      '/b': `<html><meta http-equiv="refresh" content="2; url='/c?x=1&amp;utm_source=feed'">`,
      '/c': PAGE,
    })
    expect(await get('/a')).toMatchObject({ ok: true, url: server.urlOf('/c?x=1'), fileName: 'page.html' })
    for (const { headers } of server.requests) {
      expect(headers['user-agent']).toMatch(/^Footnote\/[\d.]+ \([a-z ]+\)$/)
      expect(headers.cookie).toBeUndefined()
    }
  })

  test.each([
    ['/download', 'text/html', '%PDF-1.7\n1 0 obj', 'page.pdf'],
    ['/paper.pdf', 'application/pdf', '<!DOCTYPE html><p>Sign in', 'page.html'],
    ['/notes.md', 'text/plain', '# Notes', 'page.md'],
    ['/export', 'text/csv; charset=utf-8', 'a,b', 'page.csv'],
    ['/plain', 'application/octet-stream', 'Words.', 'page.txt'],
  ])('at %s, sent as %s, is named by its bytes', async (path, type, body, fileName) => {
    const { get } = await openSite({ [path]: { headers: { 'content-type': type }, body } })
    expect(await get(path)).toMatchObject({ ok: true, fileName })
  })

  test('keeps a charset that only its header gives', async () => {
    const body = Buffer.from('<p>\xcf\xee\xf0\xf2</p>', 'latin1')
    const { get } = await openSite({ '/a': { headers: { 'content-type': 'text/html; charset=windows-1251' }, body } })
    const page = await get('/a')
    expect(page.ok && (await documentOf(page.fileName, page.bytes)).text).toBe('Порт')
  })

  test.each([
    [{ status: 404 }, 'does not exist'],
    [{ status: 403, body: PAGE }, 'refused'],
    [{ status: 500 }, 'HTTP 500'],
    ...[200, 403, 404, 429].map((status) => [cloudflareChallenge(status), 'check for robots'] as const),
    [{ status: 202, headers: { 'x-amzn-waf-action': 'challenge' } }, 'check for robots'],
    [{ body: '' }, 'empty'],
    [{ headers: { 'content-type': 'image/png' }, body: 'PNG' }, 'image/png'],
    [{ headers: { 'content-encoding': 'gzip' }, body: 'not compressed' }, 'garbled'],
    [{ body: 'x'.repeat(5000) }, 'over the limit'],
    [{ headers: { 'content-encoding': 'gzip' }, body: gzipSync('x'.repeat(1e6)) }, 'over the limit'],
    [redirect('/a'), 'redirects too often'],
    [redirect('file:///notes.txt'), 'Only http and https'],
  ])('that cannot be had says why (%#)', async (reply, words) => {
    const { get } = await openSite({ '/a': reply }, { pageBytes: 4000 })
    expect(await get('/a')).toEqual(refusal(words))
  })

  test('behind Anubis is had under our own name, and its challenge is never passed', async () => {
    const { get, asked } = await openSite({ '/a': behindAnubis(PAGE), '/strict': ANUBIS_CHALLENGE })
    expect(await get('/a')).toMatchObject({ bytes: new TextEncoder().encode(PAGE) })
    await get('/strict')
    expect(asked()).toEqual(['/robots.txt', '/a', '/strict'])
  })

  test('that never comes is given up', async () => {
    const { get } = await openSite({ '/a': () => new Promise(() => {}) }, { transferMs: 200 })
    expect(await get('/a')).toEqual(refusal('took too long'))
  })

  test('rejects when its run is cancelled', async () => {
    const run = new AbortController()
    const { get } = await openSite({ '/a': () => new Promise(() => run.abort(new Error('Cancelled.'))) })
    await expect(get('/a', run.signal)).rejects.toThrow('Cancelled.')
  })
})

describe('private addresses', () => {
  test('are refused by name or number, before any request', async () => {
    const server = await startWeb({ pages: { '/a': PAGE } })
    const access = openWebAccess({}, { lookup: toLoopback })
    const named = server.urlOf('/a').replace('127.0.0.1', 'wiki.test')
    for (const url of [server.urlOf('/a'), named]) {
      expect(await access.session(webConfigFrom({})).fetch(url, signal)).toEqual(refusal('private network'))
    }
    expect(server.requests).toEqual([])

    const trusting = access.session(webConfigFrom({ FOOTNOTE_ALLOW_HOSTS: 'wiki.test' }))
    expect(await trusting.fetch(named, signal)).toMatchObject({ ok: true })
    expect(await access.session(webConfigFrom({})).fetch(named, signal)).toEqual(refusal('private network'))
  })

  test('are refused at the end of a redirect', async () => {
    const inner = await startWeb({ pages: { '/secret': PAGE } })
    const { get } = await openSite({ '/a': redirect(inner.urlOf('/secret')) })
    expect(await get('/a')).toEqual(refusal('private network'))
    expect(inner.requests).toEqual([])
  })
})

describe('a proxy', () => {
  test('carries requests for names that only it can resolve', async () => {
    const proxy = await startWeb({ pages: { '/a': PAGE } })
    const web = openWebAccess({}, { proxyFor: () => Promise.resolve(proxy.urlOf('/')) }).session(webConfigFrom({}))
    expect(await web.fetch('http://news.test/a', signal)).toMatchObject({ ok: true, url: 'http://news.test/a' })
    expect(await web.fetch('http://intranet/a', signal)).toEqual(refusal('private network'))
    expect(proxy.requests.map(({ url }) => url)).toEqual(['http://news.test/robots.txt', 'http://news.test/a'])
  })

  test('is not asked for a name that is private here', async () => {
    const proxy = await startWeb({ pages: { '/a': PAGE } })
    const access = openWebAccess({}, { lookup: toLoopback, proxyFor: () => Promise.resolve(proxy.urlOf('/')) })
    expect(await access.session(webConfigFrom({})).fetch('http://wiki.test/a', signal)).toEqual(refusal('private'))
    expect(proxy.requests).toEqual([])
  })
})

describe('a site’s wishes', () => {
  test('robots.txt is read once, and holds for redirects', async () => {
    const { get, asked } = await openSite({
      '/robots.txt': 'User-agent: *\nAllow: /\n\nUser-agent: Footnote\nDisallow: /closed',
      '/open': PAGE,
      '/hop': redirect('/closed'),
    })
    const outcomes = await Promise.all(['/open', '/closed', '/hop'].map((path) => get(path)))
    expect(outcomes).toMatchObject([{ ok: true }, refusal('robots.txt'), refusal('robots.txt')])
    expect(asked().sort()).toEqual(['/hop', '/open', '/robots.txt'])
  })

  test('a failing robots.txt allows nothing until it recovers', async () => {
    const statuses = [503, 404]
    const { get } = await openSite({ '/robots.txt': () => ({ status: statuses.shift() }), '/a': PAGE })
    expect(await get('/a')).toEqual(refusal('robots.txt could not be read'))
    expect(await get('/a')).toMatchObject({ ok: true })
  })

  test('pages queue under a crawl delay, however long the queue', async () => {
    const paths = ['/1', '/2', '/3', '/4', '/5', '/6']
    const pages = withCrawlDelay(0.15, Object.fromEntries(paths.map((path) => [path, PAGE])))
    const { get, asked } = await openSite(pages, { maxWaitMs: 200, crawlDelayMs: 600 })
    expect(await Promise.all(paths.map((path) => get(path)))).toMatchObject(paths.map(() => ({ ok: true })))
    expect(asked()).toEqual(['/robots.txt', ...paths])
  })

  test('a stopped run leaves the queue', async () => {
    const { get, asked } = await openSite(withCrawlDelay(0.5, { '/a': PAGE, '/b': PAGE, '/c': PAGE }))
    await get('/a')
    const run = new AbortController()
    const abandoned = Promise.allSettled(Array.from({ length: 1000 }, () => get('/b', run.signal)))
    const wanted = get('/c')
    await setImmediate()
    run.abort()
    await abandoned
    expect(await wanted).toMatchObject({ ok: true })
    expect(asked().at(-1)).toBe('/c')
  })

  test('a long crawl delay is kept by not asking', async () => {
    const { get } = await openSite({
      '/robots.txt': 'User-agent: *\nCrawl-delay: 600',
      '/a': redirect('/b'),
      '/b': PAGE,
    })
    expect(await get('/a')).toMatchObject({ ok: true })
    expect(await get('/b')).toEqual(refusal('no more pages just now'))
  })

  test('a short Retry-After is waited out, and a long one spares the whole site', async () => {
    const replies = [{ status: 429, headers: { 'retry-after': '0' } }, { body: PAGE }]
    const { get, asked } = await openSite({
      '/a': () => replies.shift() ?? {},
      '/b': { status: 429, headers: { 'retry-after': '600' } },
    })
    expect([await get('/a'), await get('/b'), await get('/a')]).toMatchObject([
      { ok: true },
      refusal('busy'),
      refusal('busy'),
    ])
    expect(asked()).toEqual(['/robots.txt', '/a', '/a', '/b'])
  })

  test('a slow site gets few requests at once, and holds up no other', async () => {
    const gate = Promise.withResolvers<void>()
    const server = await startWeb({
      hosts: 2,
      pages: { '/slow': () => gate.promise.then(() => ({ body: PAGE })), '/quick': PAGE },
    })
    const web = openWebAccess({ limits: { requestsPerHost: 2, requestsAtOnce: 3 } }).session(webConfigFrom(server.env))
    const held = () => server.requests.filter(({ url }) => url.endsWith('/slow'))
    const slow = Array.from({ length: 5 }, () => web.fetch(server.urlOf('/slow'), signal))
    await vi.waitFor(() => expect(held()).toHaveLength(2), 10_000)
    expect(await web.fetch(server.urlOf('/quick'), signal)).toMatchObject({ ok: true })
    expect(held()).toHaveLength(2)
    gate.resolve()
    expect((await Promise.all(slow)).every(({ ok }) => ok)).toBe(true)
  })
})
