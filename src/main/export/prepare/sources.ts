import { locatorOf } from '@shared/report/reading'
import type { Citation } from '@shared/report/schema'
import type { Citing } from './prose'
import { isolated, oneLine, words } from './text'
import type { Entry, Inline, Part, Passage, Work } from './types'
import { referenceOf, worksOf } from './works'

interface Sources {
  citing: Citing
  works: Work[]
  /** The lists of passages and of references, in the order that the style has them. */
  lists: Part[]
}

/** What a report's citations point to. */
export function sourcesOf(citations: Citation[], style: Citing['style'], hasQuotes: boolean): Sources {
  const worksBySource = worksOf(citations)
  const works = [...worksBySource.values()]
  const cited = citations.map((citation) => ({
    start: citation.start,
    passage: passageOf(citation, worksBySource.get(citation.source)!, hasQuotes),
  }))
  const passages = new Map(cited.map(({ passage }) => [passage.number, passage]))
  const citing = { style, passages, arePassagesListed: style !== 'author-date' || hasQuotes }
  const references = works.map((work) => ({ id: work.id, number: null, content: referenceOf(work) }))

  if (style === 'author-date') {
    const quoted = (hasQuotes ? cited : [])
      .toSorted((a, b) => works.indexOf(a.passage.work) - works.indexOf(b.passage.work) || a.start - b.start)
      .map(({ passage }) => entryOf(passage, null))
    const lists = [...listed('references', 'References', references), ...listed('passages', 'Quoted passages', quoted)]
    return { citing, works, lists }
  }
  // An audited text has citations and references of its own.
  const [ofPassages, ofWorks] =
    style === 'beside' ? ['Passages', 'Sources of these passages'] : ['Citations', 'References']
  const numbered = cited.map(({ passage }) => entryOf(passage, passage.number))
  const lists = [...listed('passages', ofPassages, numbered), ...listed('references', ofWorks, references)]
  return { citing, works, lists }
}

function passageOf(citation: Citation, work: Work, hasQuote: boolean): Passage {
  // What stands straight under a document's title is in no section.
  const locator = citation.locator === `§ ${citation.title}` ? null : locatorOf(citation)
  return {
    id: `citation_${citation.number}`,
    number: citation.number,
    work,
    label: locator === null ? work.label : `${work.label}, ${isolated(oneLine(locator))}`,
    quote: hasQuote ? `“${isolated(oneLine(citation.quote))}”` : null,
  }
}

/** `Roe, 2024, p. 3: “…”`, linked to the reference. */
export function noteOf({ label, work, quote }: Passage): Inline[] {
  return [{ type: 'jump', text: label, id: work.id }, ...(quote === null ? [] : [words(`: ${quote}`)])]
}

function entryOf(passage: Passage, number: number | null): Entry {
  return { id: passage.id, number, content: noteOf(passage) }
}

function listed(type: 'passages' | 'references', heading: string, entries: Entry[]): Part[] {
  return entries.length === 0 ? [] : [{ type, heading, entries }]
}
