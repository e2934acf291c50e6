import { unreadable } from '../library/file-problems'
import { type Source, sourceSchema } from '../store/sources'
import type { SearchResult } from '../web/types'
import { canonicalUrl } from '../web/urls'
import type { Branch, RunContext } from './context'

/** Fetches a page and makes it one of the run's sources, readable or not. */
export function readPage(run: RunContext, branch: Branch, url: string, via: 'link' | 'web'): Promise<Source> {
  const address = canonicalUrl(url)
  return branch.record('fetch', address, sourceSchema, () =>
    run.sourceAt(address, async () => {
      const page = await run.web.fetch(url, run.signal)
      if (!page.ok) return { source: address, name: nameOfAddress(address), via, ...unreadable(page.reason) }
      const reading = await run.library.readBytes({ origin: page.url, name: page.fileName, bytes: page.bytes }, run)
      return { source: page.url, name: nameOfAddress(page.url), via, ...reading }
    }),
  )
}

/** Keeps the abstract that a scholarly engine gave. Its citations say that it is not the paper itself. */
export function saveAbstract(
  run: RunContext,
  branch: Branch,
  result: SearchResult & { abstract: string },
): Promise<Source> {
  const { abstract, title, authors, published, doi } = result
  const address = canonicalUrl(result.url)
  return branch.record('abstract', address, sourceSchema, () =>
    run.sourceAt(address, async () => {
      const bytes = new TextEncoder().encode(`${title}\n\n${abstract}`)
      const details = { title, authors, published, doi }
      const reading = await run.library.readBytes({ origin: address, name: 'abstract.txt', bytes, details }, run)
      return { source: address, name: nameOfAddress(address), via: 'snippet', ...reading }
    }),
  )
}

export function nameOfAddress(address: string): string {
  return address.replace(/^https?:\/\/(www\.)?|\/$/g, '')
}
