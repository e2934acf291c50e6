import { z } from 'zod'
import type { Engine } from './engine'

const CHALLENGE = /<\w+\s[^<>]*(?:class|id)=["'][^"'<>]*(?:anomaly-modal|challenge-form)/
/** A block is by address, and has been seen to lift after a quiet hour. */
const BLOCK_MS = 60 * 60_000

const rowsSchema = z.array(z.object({ href: z.string(), title: z.string(), snippet: z.string().optional() }))

export const duckduckgo: Engine = {
  name: 'duckduckgo',
  label: 'DuckDuckGo',
  role: 'web',
  address: 'https://html.duckduckgo.com/html/',
  // It publishes no limit, so this is the pace of a quick reader.
  rate: { requests: 1, perMs: 2000 },
  connections: 1,
  request: ({ query, address }) => ({
    url: new URL(address),
    headers: { 'content-type': 'application/x-www-form-urlencoded', accept: 'text/html' },
    body: new URLSearchParams({ q: query, b: '', kl: 'wt-wt' }).toString(),
  }),
  refusalIn: ({ status, text }) =>
    [202, 403, 418].includes(status) || CHALLENGE.test(text) ? { cause: 'blocked', waitMs: BLOCK_MS } : null,
  async hitsIn(text) {
    const { parseHTML } = await import('linkedom/worker')
    const { document } = parseHTML(text)
    if (!document.querySelector('#links, .no-results, .result__a')) throw new Error('This is not a page of results.')
    const rows = [...document.querySelectorAll('.web-result:not(.result--ad)')].flatMap((row) => {
      const link = row.querySelector('a.result__a')
      const snippet = row.querySelector('.result__snippet')?.innerHTML
      return link ? [{ href: link.getAttribute('href'), title: link.innerHTML, snippet }] : []
    })
    return rowsSchema.parse(rows).map(({ href, ...row }) => ({ url: targetOf(href), ...row }))
  },
}

/** A link is direct, or goes through a redirect that names its target. */
function targetOf(href: string): string {
  const url = URL.parse(href, 'https://duckduckgo.com')
  return (url?.hostname === 'duckduckgo.com' && url.searchParams.get('uddg')) || (url?.href ?? '')
}
