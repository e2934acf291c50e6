import { unescape } from 'node:querystring'
import { z } from 'zod'
import { jsonOrNull } from '../../text/json'
import { withParameters, type Engine } from './engine'

const replySchema = z.object({
  results: z.array(
    z.object({
      url: z.string().nullish(),
      title: z.string().nullish(),
      content: z.string().nullish(),
      publishedDate: z.string().nullish(),
    }),
  ),
  unresponsive_engines: z.array(z.unknown()).default([]),
})

export const searxng: Engine = {
  name: 'searxng',
  label: 'SearXNG',
  role: 'web',
  // A path, under the address that the user gives.
  address: '/search',
  setting: { kind: 'address', variable: 'SEARXNG_URL', isRequired: true },
  rate: { requests: 20, perMs: 1000 },
  connections: 4,
  request({ query, address, setting }) {
    const url = withParameters(setting ?? '', { q: query, format: 'json' })
    url.pathname = url.pathname.replace(/(?:\/search)?\/*$/, address)
    const login = url.username && Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64')
    url.username = url.password = ''
    return { url, headers: { accept: 'application/json', ...(login && { authorization: `Basic ${login}` }) } }
  },
  refusalIn({ status, text }) {
    if (status === 403) {
      return { cause: 'blocked', explanation: 'refuses JSON; add json to search.formats in its settings.yml.' }
    }
    if (status === 401) {
      return { cause: 'key', explanation: 'wants a login; give it in its address, as https://user:password@host.' }
    }
    if (status === 404 || (status >= 300 && status < 400)) {
      return {
        cause: 'error',
        explanation: `is not at that address (HTTP ${status}); correct Settings or SEARXNG_URL.`,
      }
    }
    const reply = replySchema.safeParse(jsonOrNull(text)).data
    if (reply?.results.length === 0 && reply.unresponsive_engines.length > 0) {
      return { cause: 'error', explanation: 'got no answer from the engines behind it; try again later.' }
    }
    return null
  },
  hitsIn: (text) =>
    replySchema
      .parse(JSON.parse(text))
      .results.flatMap(({ url, title, content, publishedDate }) =>
        url ? [{ url, title, snippet: content, published: publishedDate }] : [],
      ),
}
