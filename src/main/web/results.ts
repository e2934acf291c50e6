import { decodeHTML } from 'entities/decode'
import { shorten } from '@shared/format/words'
import { isOnSites } from '@shared/runs/sites'
import { cleanLine } from '../documents/clean-text'
import { doiIn, isoDateOf, MOST_AUTHORS } from '../documents/identity/fields'
import { unaccentedLetters } from '../text/folding'
import type { Hit } from './engines/engine'
import type { SearchResult } from './types'
import { canonicalUrl } from './urls'

export const LONGEST_TITLE = 300
const LONGEST_SNIPPET = 500
export const LONGEST_ABSTRACT = 5000
/** Shorter titles, such as "Editorial", are shared by different papers. */
const SHORTEST_DISTINCT_TITLE = 20

/** Their pages are players or feeds behind a login. Their makers' documentation and blogs are on other subdomains. */
const VIDEO_AND_SOCIAL =
  /^(?:(?:www|m|mobile|old|vm|player|[a-z]{2}(?:-[a-z]{2})?)\.)?(?:youtu\.be|twitch\.tv|bsky\.app|t\.me|threads\.net|(?:youtube|vimeo|dailymotion|tiktok|rumble|bilibili|facebook|instagram|threads|twitter|x|linkedin|pinterest|reddit|quora|snapchat|vk|weibo)\.com)$/
const ADVERTISEMENT =
  /^(?:[\w-]+\.)*(?:duckduckgo\.com\/y\.js|bing\.com\/acli?c?k|(?:googleadservices\.com|doubleclick\.net)\/)/
/** Logins, baskets, a site's own search and tag lists, and media files. */
const THIN_PATH =
  /^\/(?:log-?in|sign-?(?:in|up)|cart|checkout|search)\/?$|^\/tags?\/[^/]+\/?$|^\/[^:]*\.(?:mp[34]|mov|webm|jpe?g|png|gif|webp|zip|exe|dmg)$/i
const INLINE_TAG = /<\/?(?:[biu]|em|strong|span|mark|su[bp]|a|sc|italic|bold)(?:\s[^<>]*)?>/gi
const OTHER_TAG = /<\/?[a-z][\w:]*(?:\s+[\w:-]+=[^<>]*)?\s*\/?>/gi

/** The hits that are worth reading, as plain text. An engine may ignore the `sites` that it was asked to keep to. */
export function resultsFrom(engine: string, hits: readonly Hit[], sites: readonly string[]): SearchResult[] {
  return hits.flatMap((hit) => {
    const page = webAddressOf(hit.url)
    const [landing, copy] = [page, webAddressOf(hit.fullTextUrl)].map((one) =>
      one && isOnSites(one.href, sites) ? one : null,
    )
    // A paper counts if its open copy is on one of the sites.
    const url = landing ?? copy
    const abstract = plainText(hit.abstract, LONGEST_ABSTRACT)
    const snippet = plainText(hit.snippet, LONGEST_SNIPPET) || shorten(abstract, LONGEST_SNIPPET)
    const title = plainText(hit.title, LONGEST_TITLE)
    if (!page || !url || !isWorthReading(page, sites.length > 0) || (title === '' && snippet === '')) return []
    return {
      url: url.href,
      title: title || url.hostname,
      snippet,
      engine,
      abstract: abstract || null,
      fullTextUrl: copy?.href ?? null,
      authors: (hit.authors ?? []).slice(0, MOST_AUTHORS).flatMap((name) => plainText(name, LONGEST_TITLE) || []),
      published: isoDateOf(hit.published ?? ''),
      doi: doiIn(hit.doi ?? page.href.replace(/^(?!https?:\/\/(?:dx\.)?doi\.org\/).*/, '')),
      ...(hit.isRetracted && { isRetracted: true }),
    }
  })
}

/** Merges results for the same work. The first keeps its place, and gains the fields that only the others have. */
export function mergeDuplicates(results: readonly SearchResult[], { byTitle }: { byTitle: boolean }): SearchResult[] {
  const merged: SearchResult[] = []
  const known = new Map<string, SearchResult>()
  for (const result of results) {
    const keys = keysOf(result, byTitle)
    const first = keys.map((key) => known.get(key)).find(Boolean) ?? { ...result }
    if (!merged.includes(first)) merged.push(first)
    for (const key of keys) known.set(key, first)
    first.snippet ||= result.snippet
    first.abstract ??= result.abstract
    first.fullTextUrl ??= result.fullTextUrl
    first.published ??= result.published
    first.doi ??= result.doi
    if (result.isRetracted) first.isRetracted = true
    if (first.authors.length === 0) first.authors = result.authors
  }
  return merged
}

function keysOf({ url, doi, title }: SearchResult, byTitle: boolean): string[] {
  const page = url.replace(/^https?:\/\/(?:www\.|m\.)?|\/(?=\?|$)/g, '')
  const letters = unaccentedLetters(title).toLowerCase()
  const isDistinct = byTitle && letters.length >= SHORTEST_DISTINCT_TITLE
  return [`url ${page}`, ...(doi ? [`doi ${doi}`] : []), ...(isDistinct ? [`title ${letters}`] : [])]
}

function webAddressOf(address: string | null | undefined): URL | null {
  const url = URL.parse(canonicalUrl(address ?? ''))
  return url && /^https?:$/.test(url.protocol) ? url : null
}

/** A site that the user chose is wanted, whatever kind it is. */
function isWorthReading({ hostname, pathname }: URL, isChosen: boolean): boolean {
  return (
    (isChosen || !VIDEO_AND_SOCIAL.test(hostname)) &&
    !ADVERTISEMENT.test(hostname + pathname) &&
    !THIN_PATH.test(pathname)
  )
}

export function plainText(html: string | null | undefined, limit: number): string {
  // Without a sign, 10<sup>6</sup> would read as 106.
  const stripped = (html ?? '')
    .slice(0, limit * 10)
    .replace(/<sup>/gi, '^')
    .replace(INLINE_TAG, '')
    .replace(OTHER_TAG, ' ')
  return shorten(cleanLine(decodeHTML(stripped)), limit)
}
