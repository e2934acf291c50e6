import { asData } from '@shared/escaping'
import { isAddress } from '@shared/report-reading'
import { shorten } from '@shared/words'
import { aliasOf, type Excerpt } from '../evidence/evidence'
import { attributes, tag } from './prompting'

export interface EvidenceStyle {
  /** The researcher's remark on each. It is no evidence, so a judge never sees it. */
  notes: boolean
  /** The sentences on either side of each quote. */
  surroundings: boolean
}

/** The `shown` excerpts under their aliases among `all`, grouped so that each source is described once. */
export function renderEvidence(shown: Excerpt[], all: Excerpt[], style: EvidenceStyle): string {
  return bySource(shown)
    .map((group) => {
      const items = group.map((excerpt) => renderExcerpt(excerpt, aliasOf(all.indexOf(excerpt)), style, group))
      return `<source${describeSource(group[0])}>\n${items.join('\n')}\n</source>`
    })
    .join('\n')
}

/** The order in which they are shown, and so the best order to give them aliases in. */
export function inReadingOrder(excerpts: Excerpt[]): Excerpt[] {
  return bySource(excerpts).flat()
}

/** Nothing where it only repeats the title, or the heading of what was shown just before. */
export function headingToShow(
  context: string | null,
  title: string,
  previous: string | null | undefined,
): string | null {
  if (context === null || context === title) return null
  if (context === previous) return 'the same'
  // A table's caption and header row are long for a reason; a standfirst that was taken for a heading is not.
  return context.includes(' | ') ? context : shorten(context, 90)
}

function bySource(excerpts: Excerpt[]): Excerpt[][] {
  const groups = Map.groupBy(new Set(excerpts), ({ snapshotId }) => snapshotId)
  return [...groups.values()].map((group) => group.toSorted((a, b) => a.start - b.start))
}

/** A page goes by its site alone: a model that has seen no address has none to repeat. */
export function describeSource(
  source: Pick<Excerpt, 'source' | 'name' | 'title' | 'published' | 'isSnippet'> | undefined,
): string {
  if (!source) return ''
  const { name, title, published, isSnippet } = source
  const where = isAddress(source.source)
    ? { site: new URL(source.source).host, file: null }
    : { site: null, file: name }
  return attributes({
    ...where,
    title: name.endsWith(title) ? null : title,
    date: published,
    only: isSnippet ? 'abstract' : null,
  })
}

function renderExcerpt(excerpt: Excerpt, alias: string, style: EvidenceStyle, siblings: Excerpt[]): string {
  const { page, context, title, topic, before, quote, after } = excerpt
  const beside = (text: string): string =>
    style.surroundings && !siblings.some((other) => other.quote.includes(text)) ? asData(text) : ''
  const about = attributes({
    id: alias,
    page,
    under: headingToShow(context, title, siblings[siblings.indexOf(excerpt) - 1]?.context),
    note: (style.notes && topic) || null,
  })
  return `<evidence${about}>${[beside(before), tag('quote', quote), beside(after)].join(' ').trim()}</evidence>`
}
