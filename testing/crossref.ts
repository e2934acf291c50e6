import type { Page, PageReply } from './web-server'

export interface Registered {
  title?: string
  /** Each as "Given Family". */
  authors?: string[]
  year?: number
  url?: string
  abstract?: string
  /** The ISO date of its retraction. */
  retracted?: string
  /** The type of that update, where it is not `retraction`. */
  as?: string
  /** Another agency registered it, so Crossref has no record. */
  agency?: string
}

/** Pages that make a loopback web server answer as Crossref does. Point `CROSSREF_URL` at its `/crossref`. */
export function crossrefPages(works: Record<string, Registered>): Record<string, Page> {
  const pages = Object.entries(works).map(([doi, work]): [string, Page] =>
    work.agency
      ? [`${crossrefPath(doi)}/agency`, () => replyWith({ DOI: doi, agency: { label: work.agency } })]
      : [crossrefPath(doi), () => replyWith(recordOf(doi, work))],
  )
  return Object.fromEntries(pages)
}

export function crossrefPath(doi: string): string {
  return `/crossref/works/${encodeURIComponent(doi)}`
}

function recordOf(doi: string, { title, authors = [], year, url, abstract, retracted, as }: Registered): object {
  const updated = { 'date-parts': [retracted?.split('-').map(Number)] }
  return {
    DOI: doi,
    title: title ? [title] : [],
    author: authors.map((name) => ({ given: name.split(' ').slice(0, -1).join(' '), family: name.split(' ').at(-1) })),
    issued: { 'date-parts': [[year ?? null]] },
    resource: url && { primary: { URL: url } },
    abstract: abstract && `<jats:title>Abstract</jats:title><jats:p>${abstract}</jats:p>`,
    'updated-by': retracted && [
      { type: 'correction', DOI: `${doi}.correction`, updated: { 'date-parts': [[year ?? 2000]] } },
      { type: as ?? 'retraction', DOI: `${doi}.notice`, updated },
    ],
  }
}

function replyWith(message: object): PageReply {
  return {
    headers: { 'content-type': 'application/json', 'x-rate-limit-limit': '1000', 'x-rate-limit-interval': '1s' },
    body: JSON.stringify({ status: 'ok', message }),
  }
}
