import { z } from 'zod'
import { jsonOrNull } from '../../text/json'
import { keywordsOf } from '../urls'
import { withParameters, type Engine } from './engine'

const replySchema = z.object({
  query: z.object({ search: z.array(z.object({ title: z.string(), snippet: z.string().nullish() })) }),
})
const limitSchema = z.object({ error: z.object({ code: z.enum(['ratelimited', 'maxlag']) }) })

export const wikipedia: Engine = {
  name: 'wikipedia',
  label: 'Wikipedia',
  role: 'reference',
  address: 'https://en.wikipedia.org/w/api.php',
  // The limit for a client whose User-Agent gives no contact address.
  rate: { requests: 10, perMs: 60_000 },
  connections: 2,
  request: ({ query, address }) => ({
    url: withParameters(address, {
      action: 'query',
      format: 'json',
      list: 'search',
      srsearch: keywordsOf(query, 8).join(' '),
      srlimit: 5,
    }),
  }),
  refusalIn: ({ text }) => (limitSchema.safeParse(jsonOrNull(text)).success ? { cause: 'limit' } : null),
  hitsIn: (text, { address }) =>
    replySchema.parse(JSON.parse(text)).query.search.map(({ title, snippet }) => {
      const path = encodeURI(title.replaceAll(' ', '_')).replaceAll('?', '%3F')
      return { url: new URL(`/wiki/${path}`, address).href, title, snippet }
    }),
}
