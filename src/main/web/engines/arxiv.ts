import { z } from 'zod'
import { keywordsOf } from '../urls'
import { RESULTS_ASKED, withParameters, type Engine } from './engine'

const entriesSchema = z.array(
  z.object({
    // An error comes as an entry too.
    url: z.string().refine((id) => !id.includes('/api/errors')),
    title: z.string(),
    abstract: z.string().optional(),
    published: z.string().optional(),
    doi: z.string().optional(),
    fullTextUrl: z.string().nullish(),
    authors: z.array(z.string()),
  }),
)

export const arxiv: Engine = {
  name: 'arxiv',
  label: 'arXiv',
  role: 'scholarly',
  address: 'https://export.arxiv.org/api/query',
  rate: { requests: 1, perMs: 3000 },
  connections: 1,
  request: ({ query, address }) => ({
    url: withParameters(address, {
      // Bare words would be joined by OR, and match papers on anything.
      search_query: keywordsOf(query, 6)
        .map((word) => (/^[\p{L}\p{N}]+$/u.test(word) ? `all:${word}` : `all:"${word}"`))
        .join(' AND '),
      start: 0,
      max_results: RESULTS_ASKED,
    }),
  }),
  refusalIn: ({ status }) => (status === 406 || status === 503 ? { cause: 'limit' } : null),
  async hitsIn(text) {
    const { parseHTML } = await import('linkedom/worker')
    const { DOMParser } = parseHTML('')
    const feed = new DOMParser().parseFromString(text, 'text/xml').querySelector('feed')
    if (!feed) throw new Error('This is not an Atom feed.')
    const entries = [...feed.querySelectorAll('entry')].map((entry) => {
      const field = (name: string): string | undefined =>
        [...entry.children].find(({ tagName }) => tagName === name)?.textContent.trim()
      return {
        url: secure(field('id')),
        title: field('title'),
        abstract: field('summary'),
        published: field('published'),
        doi: field('arxiv:doi'),
        fullTextUrl: secure(entry.querySelector('link[title="pdf"]')?.getAttribute('href')),
        authors: [...entry.querySelectorAll('author > name')].map(({ textContent }) => textContent),
      }
    })
    return entriesSchema.parse(entries)
  },
}

/** The feed's addresses are http, which only redirects. */
function secure(address: string | null | undefined): string | undefined {
  return address?.replace(/^http:(?=\/\/arxiv\.org\/)/, 'https:')
}
