import { fullNames, parseName, shortNames } from '@shared/format/names'
import { shorten } from '@shared/format/words'
import { bibliographyOf, isAddress, isToolResult, locatorOf } from '@shared/report/reading'
import { describeRetraction, type Citation } from '@shared/report/schema'
import { addressOfDoi } from '../../text/address'
import type { Citing } from './prose'
import { isolated, lettersFor, oneLine, words } from './text'
import type { Entry, Inline, Part, Passage, Work } from './types'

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
  // Text directly under a document's title belongs to no section.
  const locator = citation.locator === `§ ${citation.title}` ? null : locatorOf(citation)
  return {
    id: `citation_${citation.number}`,
    number: citation.number,
    work,
    label: locator === null ? work.label : `${work.label}, ${isolated(oneLine(locator))}`,
    quote:
      hasQuote && citation.query
        ? isolated(oneLine(citation.query.sql))
        : hasQuote && citation.quote
          ? `“${isolated(oneLine(citation.quote))}”`
          : null,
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

const LONGEST_SHORT_TITLE = 40
const HAS_ITALICS = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}]/u
const NO_DATE = 'n.d.'

type Unlabelled = Omit<Work, 'id' | 'label' | 'year'>

/** Each cited source's work, in the order of the reference list. */
function worksOf(citations: Citation[]): Map<string, Work> {
  const collator = new Intl.Collator('en', { numeric: true })
  const sorted = bibliographyOf(citations)
    .map(({ source, citations: [first] }) => ({ source, work: detailsOf(first!) }))
    .map((entry) => ({ ...entry, lead: leadOf(entry.work), year: yearOf(entry.work.published) ?? NO_DATE }))
    .toSorted(
      (a, b) =>
        collator.compare(sortKeyOf(a.work), sortKeyOf(b.work)) ||
        collator.compare(a.year, b.year) ||
        collator.compare(a.work.title, b.work.title),
    )
  const alike = Map.groupBy(sorted, ({ lead, year }) => `${lead} ${year}`)

  return new Map(
    sorted.map((entry, index) => {
      const twins = alike.get(`${entry.lead} ${entry.year}`)!
      const letter = twins.length === 1 ? '' : `${entry.year === NO_DATE ? '-' : ''}${lettersFor(twins.indexOf(entry))}`
      const year = `${entry.year}${letter}`
      // A title alone says all that is known.
      const label = year === NO_DATE && entry.work.authors.length === 0 ? entry.lead : `${entry.lead}, ${year}`
      return [entry.source, { ...entry.work, id: `reference_${index + 1}`, label, year }]
    }),
  )
}

function detailsOf(citation: Citation): Unlabelled {
  const { source, name, title, authors, published, doi, isSnippet, citationKey, retracted } = citation
  const url = isAddress(source) ? (URL.parse(source)?.href ?? null) : null
  return {
    title: oneLine(title).trim() || oneLine(name),
    authors: authors
      .map((author) => oneLine(author).trim())
      .filter(Boolean)
      .map(parseName),
    published,
    doi,
    url,
    file: url === null && !isToolResult(source) ? oneLine(name) : null,
    isSnippet,
    isToolResult: isToolResult(source),
    citationKey,
    retraction: retracted ? describeRetraction(retracted) : null,
  }
}

function leadOf({ authors, title }: Unlabelled): string {
  return authors.length > 0 ? isolated(shortNames(authors)) : `“${isolated(shorten(title, LONGEST_SHORT_TITLE))}”`
}

function sortKeyOf({ authors, title }: Unlabelled): string {
  return authors.length > 0 ? shortNames(authors) : title
}

export function yearOf(published: string | null): string | null {
  return /^\d{4}/.exec(published ?? '')?.[0] ?? null
}

/** "Roe, Jane (2024). Title. Where to find it". Without authors, the title leads. */
export function referenceOf(work: Work): Inline[] {
  const { authors, year, title, doi, url, file, isSnippet } = work
  const italic = words(isolated(title), HAS_ITALICS.test(title) ? 'emphasis' : 'plain')
  const opening =
    authors.length > 0
      ? [words(`${isolated(fullNames(authors))} (${year}). `), italic, words(/[.?!。]$/.test(title) ? '' : '.')]
      : [italic, words(` (${year}).`)]
  const addresses = [doi && addressOfDoi(doi), url]
  const links = [...new Set(addresses)].flatMap((address): Inline[] =>
    address ? [words(' '), { type: 'link', text: address, url: address }] : [],
  )
  const remarks = [
    file !== null && file !== title && `File: ${isolated(file)}`,
    isSnippet && '(search snippet or abstract only)',
    work.isToolResult && '(result of an MCP tool)',
  ]
  return [
    ...opening,
    ...links,
    ...(work.retraction === null ? [] : [words(' '), words(`${work.retraction}.`, 'strong')]),
    ...remarks.flatMap((text): Inline[] => (text ? [words(' '), { type: 'aside', text }] : [])),
  ]
}
