import { decodeHTML } from 'entities/decode'
import { z } from 'zod'
import { shorten } from '@shared/format/words'
import { jsonOrNull } from '../../../text/json'
import { cleanLine } from '../../clean-text'
import { authorsAmong, doiIn, isoDateOf } from '../../identity/fields'
import type { Credits } from '../../reader'

const LONGEST_TITLE = 300
const LONGEST_NAME = 80
const WORK_TYPE = /Article|Posting|Report|Review|Thesis|Book/
const SITE_SEPARATOR = /^\s[|–—·»:-]{1,2}\s|\s[|–—·»:-]{1,2}\s$/

const personSchema = z.union([z.string(), z.object({ name: z.string().optional(), '@id': z.string().optional() })])
const itemSchema = z.object({
  '@id': z.string().catch(''),
  '@type': z.union([z.string(), z.array(z.string())]).catch(''),
  name: z.string().catch(''),
  datePublished: z.string().catch(''),
  author: z.union([z.array(personSchema), personSchema.transform((person) => [person])]).catch([]),
})
type Item = z.infer<typeof itemSchema>
const graphSchema = z.object({ '@graph': z.array(z.unknown()) })

/** What the page declares in meta tags and JSON-LD. Its text is not searched, since that credits other works too. */
export function metadataOf(page: Document): { title: string | null; credits: Credits } {
  const tags = Map.groupBy(page.querySelectorAll('meta[content]'), (tag) =>
    (tag.getAttribute('name') ?? tag.getAttribute('property') ?? tag.getAttribute('itemprop'))?.toLowerCase(),
  )
  const meta = (...names: string[]): string[] =>
    names.flatMap((name) => tags.get(name) ?? []).flatMap((tag) => cleanLine(tag.getAttribute('content') ?? '') || [])
  const items = linkedDataOf(page).flatMap((item) => itemSchema.safeParse(item).data ?? [])
  const work = items.find((item) => WORK_TYPE.test(String(item['@type'])))

  const authorLists = [
    meta('citation_author'),
    meta('dc.creator', 'dcterms.creator'),
    (work?.author ?? []).map((person) => nameOf(person, items)),
    meta('author', 'article:author', 'parsely-author'),
  ]
  const dates = [
    ...meta('citation_publication_date', 'citation_date', 'citation_online_date', 'article:published_time'),
    work?.datePublished ?? '',
    ...meta('datepublished', 'dcterms.issued', 'dc.date.issued', 'dc.date', 'dcterms.date', 'pubdate', 'date'),
    page.querySelector('time[itemprop="datePublished"], time[pubdate]')?.getAttribute('datetime') ?? '',
  ]
  const identifiers = meta('citation_doi', 'prism.doi', 'dc.identifier', 'dc.identifier.doi', 'doi')
  return {
    title: titleOf(page, meta('citation_title', 'og:title', 'dc.title'), meta('og:site_name')[0]),
    credits: {
      authors: authorLists.map(tidyNames).find((names) => names.length > 0) ?? [],
      published: dates.map(isoDateOf).find(Boolean) ?? null,
      doi: identifiers.map(doiIn).find(Boolean) ?? null,
    },
  }
}

/** The items of the page's JSON-LD. */
export function linkedDataOf(page: Document): unknown[] {
  return [...page.querySelectorAll('script[type="application/ld+json"]')]
    .flatMap((script) => jsonOrNull(script.textContent))
    .flatMap((root) => graphSchema.safeParse(root).data?.['@graph'] ?? [root])
}

function nameOf(person: Item['author'][number], items: readonly Item[]): string {
  if (typeof person === 'string') return person
  return person.name ?? items.find((item) => item['@id'] === person['@id'])?.name ?? ''
}

function tidyNames(names: readonly string[]): string[] {
  const tidy = names.map((name) => cleanLine(decodeHTML(name)).replace(/^by\s+/i, ''))
  return authorsAmong(tidy.filter((name) => name.length <= LONGEST_NAME && !/^@|https?:|www\./.test(name)))
}

/** A window's title carries the site's name, which the heading printed on the page does not. */
function titleOf(page: Document, declared: readonly string[], siteName: string = ''): string | null {
  const windowTitle = page.querySelector('title')?.textContent
  const headings = [...page.querySelectorAll('h1')].map((heading) => cleanLine(heading.textContent))
  const full = declared[0] ?? (cleanLine(windowTitle ?? '') || headings.find(Boolean) || '')
  const printed = headings.find(
    (heading) => heading !== siteName && heading.length > full.length / 3 && isSetApart(heading, full),
  )
  const unbranded = isSetApart(siteName, full) ? full.replace(siteName, '').replace(SITE_SEPARATOR, '') : full
  return shorten(printed ?? unbranded, LONGEST_TITLE) || null
}

/** Whether `part` opens or ends `title`, with a separator between it and the rest. */
function isSetApart(part: string, title: string): boolean {
  return part !== '' && (title.startsWith(part) || title.endsWith(part)) && SITE_SEPARATOR.test(title.replace(part, ''))
}
