import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import type { Host } from '../src/main/platform/host'

export interface PageReply {
  status?: number
  headers?: Record<string, string>
  body?: string | Uint8Array
  delayMs?: number
}

export interface WebRequest {
  url: string
  method: string
  body: string
  headers: IncomingHttpHeaders
}

/** A function answers anew each time, and may hold its reply. */
export type Page = string | Uint8Array | PageReply | ((request: WebRequest) => PageReply | Promise<PageReply>)

export interface WebServerOptions {
  /** By path. A page at `/search` takes the place of the search engine. */
  pages: Record<string, Page>
  /** The paths, or whole URLs, that a query finds. By default, the pages that share most words with it. */
  search?: (query: string) => string[]
  pageDelayMs?: number
  /** Deals the pages out over this many ports, each of which Footnote paces as a site of its own. */
  hosts?: number
}

export interface WebServer {
  /** The variables that make this Footnote's only search engine, and let it fetch the pages. */
  env: Record<string, string>
  urlOf(path: string): string
  /** Every request received, searches and robots.txt included. */
  requests: WebRequest[]
  queries: string[]
  close(): Promise<void>
}

export interface Article {
  title: string
  paragraphs: string[]
  author?: string
  date?: string
}

const MOST_RESULTS = 10

/** Resolves no name and knows no proxy, so that only an address written out can be reached. */
export const NO_NETWORK: Pick<Host, 'lookup' | 'proxyFor'> = {
  lookup: (hostname) => Promise.reject(Object.assign(new Error(`No address for ${hostname}.`), { code: 'ENOTFOUND' })),
  proxyFor: () => Promise.resolve(null),
}

/** Web pages and a SearXNG that finds them, on loopback. */
export async function startWebServer(options: WebServerOptions): Promise<WebServer> {
  const { pages, pageDelayMs = 0, hosts = 1 } = options
  const requests: WebRequest[] = []
  const queries: string[] = []
  const listings = new Map(Object.entries(pages).map(([path, page]) => [path, listingOf(path, page)]))
  const servers = Array.from({ length: hosts }, () =>
    createServer((incoming, response) => {
      answer(incoming, response).catch((error: unknown) => response.writeHead(500).end(String(error)))
    }),
  )
  await Promise.all(servers.map((server) => new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))))
  const authorities = servers.map((server) => `127.0.0.1:${(server.address() as AddressInfo).port}`)

  function urlOf(path: string): string {
    const position = Math.max(0, Object.keys(pages).indexOf(path))
    return new URL(path, `http://${authorities[position % hosts]}`).href
  }

  function searchReply(parameters: URLSearchParams): PageReply {
    const query = parameters.get('q')
    if (!query) return { status: 400 }
    if (parameters.get('format') !== 'json') return { body: '<!doctype html><title>SearXNG</title>' }
    queries.push(query)
    const results = (options.search?.(query) ?? rank(listings, query)).map((path) => {
      const { title, content } = listings.get(path) ?? { title: path, content: '' }
      return { url: urlOf(path), title, content }
    })
    const body = JSON.stringify({ query, results, unresponsive_engines: [] })
    return { headers: { 'content-type': 'application/json' }, body }
  }

  async function replyTo(request: WebRequest): Promise<PageReply> {
    const { pathname, search, searchParams } = new URL(request.url)
    const page = pages[pathname + search] ?? pages[pathname]
    if (page === undefined) return pathname === '/search' ? searchReply(searchParams) : { status: 404 }
    return { delayMs: pageDelayMs, ...(typeof page === 'function' ? await page(request) : replyOf(page)) }
  }

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = 'GET', headers } = incoming
    const url = new URL(incoming.url ?? '/', `http://${headers.host}`).href
    const request = { url, method, headers, body: await text(incoming) }
    requests.push(request)
    const { status = 200, body = '', delayMs = 0, headers: given } = await replyTo(request)
    const type = typeof body === 'string' ? `text/${/^\s*</.test(body) ? 'html' : 'plain'}` : 'application/octet-stream'
    const timer = setTimeout(() => response.writeHead(status, { 'content-type': type, ...given }).end(body), delayMs)
    response.on('close', () => clearTimeout(timer))
  }

  return {
    env: {
      FOOTNOTE_SEARCH: 'searxng',
      SEARXNG_URL: `http://${authorities[0]}`,
      FOOTNOTE_ALLOW_HOSTS: authorities.join(','),
    },
    urlOf,
    requests,
    queries,
    async close() {
      for (const server of servers) server.closeAllConnections()
      await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))))
    },
  }
}

/** An article amid the navigation and footer of an ordinary site. */
export function articlePage({ title, paragraphs, author, date }: Article): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>${escapeHtml(title)}</title>
${author ? `<meta name="author" content="${escapeHtml(author)}">` : ''}
${date ? `<meta property="article:published_time" content="${escapeHtml(date)}">` : ''}
</head>
<body>
<nav><a href="/">Home</a> <a href="/archive">Archive</a></nav>
<article>
<h1>${escapeHtml(title)}</h1>
${paragraphs.map((paragraph) => `<p>${escapeHtml(paragraph)}</p>`).join('\n')}
</article>
<footer>All rights reserved.</footer>
</body>
</html>`
}

function escapeHtml(plain: string): string {
  return plain.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;')
}

function replyOf(page: string | Uint8Array | PageReply): PageReply {
  return typeof page === 'string' || page instanceof Uint8Array ? { body: page } : page
}

interface Listing {
  title: string
  content: string
  words: Set<string>
}

/** A page that is not text is found by the words of its path. */
function listingOf(path: string, page: Page): Listing {
  const body = typeof page === 'function' ? undefined : replyOf(page).body
  const html = typeof body === 'string' && path !== '/robots.txt' ? body : ''
  const title = /<title[^>]*>([^<]*)/i.exec(html)?.[1]?.trim() || path
  const plain = html
    .replace(/<(head|script|style|nav|footer|h1)\b[^]*?<\/\1>|<[^<>]*>/gi, ' ')
    .replace(/\s+/g, ' ')
    .trim()
  return { title, content: plain.slice(0, 240), words: wordsOf(`${title} ${plain}`) }
}

function wordsOf(plain: string): Set<string> {
  return new Set(plain.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu))
}

function rank(listings: Map<string, Listing>, query: string): string[] {
  const wanted = [...wordsOf(query)]
  return [...listings]
    .map(([path, { words }]) => ({ path, shared: wanted.filter((word) => words.has(word)).length }))
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared)
    .slice(0, MOST_RESULTS)
    .map(({ path }) => path)
}
