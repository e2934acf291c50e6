import { z } from 'zod'
import { keywordsOf } from '../urls'
import { RESULTS_ASKED, withParameters, type Engine } from './engine'

const locationSchema = z.object({ landing_page_url: z.string().nullish(), pdf_url: z.string().nullish() }).nullish()
const workSchema = z.object({
  id: z.string(),
  doi: z.string().nullish(),
  title: z.string().nullish(),
  publication_date: z.string().nullish(),
  authorships: z.array(z.object({ author: z.object({ display_name: z.string().nullish() }).nullish() })).nullish(),
  abstract_inverted_index: z.record(z.string(), z.array(z.number())).nullish(),
  primary_location: locationSchema,
  best_oa_location: locationSchema,
  is_retracted: z.boolean().nullish(),
})
const replySchema = z.object({ results: z.array(workSchema) })

export const openalex: Engine = {
  name: 'openalex',
  label: 'OpenAlex',
  role: 'scholarly',
  address: 'https://api.openalex.org/works',
  setting: { kind: 'key', variable: 'OPENALEX_API_KEY', isRequired: false },
  rate: { requests: 5, perMs: 1000 },
  connections: 2,
  request: ({ query, address, setting: key }) => ({
    url: withParameters(address, {
      search: keywordsOf(query, 10).join(' '),
      per_page: RESULTS_ASKED,
      select: Object.keys(workSchema.shape).join(','),
      ...(key && { api_key: key }),
    }),
  }),
  refusalIn({ status }, { setting: key }) {
    const explanation = key
      ? 'says that today’s searches are used up for this key; try again tomorrow.'
      : 'allows no more searches without a key today; add a free one in Settings or OPENALEX_API_KEY.'
    return status === 429 ? { cause: 'limit', explanation, waitMs: 60 * 60_000 } : null
  },
  hitsIn: (text) =>
    replySchema.parse(JSON.parse(text)).results.map((work) => ({
      url: work.primary_location?.landing_page_url ?? work.doi ?? work.id,
      title: work.title,
      abstract: abstractFrom(work.abstract_inverted_index ?? {}),
      fullTextUrl: work.best_oa_location?.pdf_url ?? work.best_oa_location?.landing_page_url,
      authors: work.authorships?.flatMap(({ author }) => author?.display_name ?? []),
      published: work.publication_date,
      doi: work.doi,
      isRetracted: work.is_retracted,
    })),
}

function abstractFrom(positionsByWord: Record<string, number[]>): string {
  return Object.entries(positionsByWord)
    .flatMap(([word, positions]) => positions.map((position) => ({ word, position })))
    .sort((a, b) => a.position - b.position)
    .map(({ word }) => word)
    .join(' ')
}
