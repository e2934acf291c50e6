import { z } from 'zod'
import { keywordsOf } from '../urls'
import { RESULTS_ASKED, withParameters, type Engine } from './engine'

const copySchema = z.object({
  url: z.string(),
  availabilityCode: z.string().nullish(),
  documentStyle: z.string().nullish(),
})
const paperSchema = z.object({
  id: z.string(),
  source: z.string(),
  title: z.string().nullish(),
  doi: z.string().nullish(),
  abstractText: z.string().nullish(),
  authorString: z.string().nullish(),
  firstPublicationDate: z.string().nullish(),
  pubYear: z.coerce.string<string | number>().nullish(),
  pubTypeList: z
    .object({ pubType: z.array(z.string()) })
    .nullish()
    .catch(null),
  fullTextUrlList: z
    .object({ fullTextUrl: z.array(copySchema) })
    .nullish()
    .catch(null),
})
const replySchema = z.object({ resultList: z.object({ result: z.array(paperSchema).default([]) }) })

export const europepmc: Engine = {
  name: 'europepmc',
  label: 'Europe PMC',
  role: 'scholarly',
  address: 'https://www.ebi.ac.uk/europepmc/webservices/rest/search',
  rate: { requests: 3, perMs: 1000 },
  connections: 2,
  request: ({ query, address }) => ({
    url: withParameters(address, {
      query: keywordsOf(query, 8).join(' '),
      format: 'json',
      resultType: 'core',
      pageSize: RESULTS_ASKED,
    }),
  }),
  hitsIn: (text) =>
    replySchema.parse(JSON.parse(text)).resultList.result.map((paper) => ({
      url: `https://europepmc.org/article/${paper.source}/${paper.id}`,
      title: paper.title,
      abstract: paper.abstractText,
      fullTextUrl: openCopyAmong(paper.fullTextUrlList?.fullTextUrl ?? []),
      authors: paper.authorString?.replace(/\.$/, '').split(', '),
      published: paper.firstPublicationDate ?? paper.pubYear,
      doi: paper.doi,
      isRetracted: paper.pubTypeList?.pubType.some((type) => /^retracted/i.test(type)),
    })),
}

/** `OA` is open access and `F` free to read. A PDF comes first, since the site's own pages need scripts. */
function openCopyAmong(copies: z.infer<typeof copySchema>[]): string | undefined {
  const open = copies.filter(({ availabilityCode }) => availabilityCode === 'OA' || availabilityCode === 'F')
  return (open.find(({ documentStyle }) => documentStyle === 'pdf') ?? open[0])?.url
}
