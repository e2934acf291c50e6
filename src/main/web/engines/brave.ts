import { z } from 'zod'
import { RESULTS_ASKED, withParameters, type Engine } from './engine'

const resultSchema = z.object({
  url: z.string(),
  title: z.string().nullish(),
  description: z.string().nullish(),
  age: z.string().nullish(),
  page_age: z.string().nullish(),
})
/** `web` is absent when nothing matched. */
const replySchema = z.object({
  type: z.literal('search').optional(),
  web: z.object({ results: z.array(resultSchema) }).nullish(),
})

export const brave: Engine = {
  name: 'brave',
  label: 'Brave Search',
  role: 'web',
  address: 'https://api.search.brave.com/res/v1/web/search',
  setting: { kind: 'key', variable: 'BRAVE_API_KEY', isRequired: true },
  // The lowest plan allows one a second.
  rate: { requests: 1, perMs: 1100 },
  connections: 2,
  request: ({ query, address, setting: key }) => ({
    url: withParameters(address, { q: query, count: RESULTS_ASKED }),
    headers: { accept: 'application/json', 'x-subscription-token': key ?? '' },
  }),
  refusalIn({ status, text }) {
    if (status === 422 && /token/i.test(text)) return { cause: 'key' }
    if (status === 429 && text.includes('RATE_LIMITED')) return { cause: 'limit', waitMs: 1100 }
    return null
  },
  hitsIn: (text) =>
    (replySchema.parse(JSON.parse(text)).web?.results ?? []).map((result) => ({
      url: result.url,
      title: result.title,
      snippet: result.description,
      published: result.page_age ?? result.age,
    })),
}
