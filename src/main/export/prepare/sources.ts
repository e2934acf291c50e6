import { basename } from 'node:path'
import { UserError } from '@shared/errors'
import { fullNames, parseName, shortNames, type Name } from '@shared/format/names'
import { lettersFor, shorten } from '@shared/format/words'
import { bibliographyOf, isAddress, isToolResult, locatorOf } from '@shared/report/reading'
import { describeRetraction, type Citation, type QuotedTable } from '@shared/report/schema'
import { addressOfDoi } from '../../text/address'
import { citedTablesOf, type CitedTable } from './cited-tables'
import { keysOf } from './keys'
import type { Citing } from './prose'
import { isolated, oneLine, words, yearOf } from './text'
import type { Entry, Inline, Part, Passage, Prepared, Work } from './types'

interface Manner extends Pick<Citing, 'style' | 'isClean' | 'linksOut' | 'citesEachCell'> {
  hasQuotes: boolean
  /** By the citation's number, for those that are rows of a table. */
  tables: Record<number, QuotedTable>
}

interface Sources {
  citing: Citing
  works: Work[]
  /** The lists of passages and of references, in the order that the style has them. */
  lists: Part[]
}

/** What a report's citations point to. */
export function sourcesOf(citations: Citation[], manner: Manner): Sources {
  const { style, isClean, linksOut, citesEachCell, hasQuotes } = manner
  const isNumbered = isClean && style === 'numbered'
  const worksBySource = worksOf(citations, isClean, isNumbered)
  const works = [...new Set(worksBySource.values())]
  const tables = citedTablesOf(hasQuotes ? citations : [], manner.tables)
  const cited = citations.map((citation) => ({
    citation,
    ...passageOf(citation, worksBySource.get(citation.source)!, tables.get(citation.number), manner),
  }))
  const passages = new Map(cited.map(({ passage }) => [passage.number, passage]))
  const inOrder = [...new Set(cited.map(({ passage }) => passage.work))]
  const arePassagesListed = !isClean && (style !== 'author-date' || hasQuotes)
  const citing = { style, isClean, linksOut, citesEachCell, passages, works: inOrder, arePassagesListed }

  const references = (isNumbered ? inOrder : works).map((work, index) => ({
    id: work.id,
    number: isNumbered ? index + 1 : null,
    content: referenceOf(work),
  }))
  if (isClean) return { citing, works, lists: listed('references', linksOut ? 'Sources' : 'References', references) }

  const rows = [...Map.groupBy(cited, ({ citation }) => tables.get(citation.number)?.part)].flatMap(([part, own]) => {
    const { passage, citation } = own[0]!
    const note = [words(`Source: ${passage.work.label}${citation.page ? `, p. ${citation.page}` : ''}.`)]
    return part ? { ...part, note } : []
  })
  const appendix: Part[] = rows.length === 0 ? [] : [{ type: 'heading', level: 2, text: 'Cited rows' }, ...rows]

  if (style === 'author-date') {
    const quoted = (hasQuotes ? cited : [])
      .toSorted(
        (a, b) => works.indexOf(a.passage.work) - works.indexOf(b.passage.work) || a.citation.start - b.citation.start,
      )
      .map(({ entry }) => ({ ...entry, number: null }))
    const lists = [...listed('references', 'References', references), ...listed('passages', 'Quoted passages', quoted)]
    return { citing, works, lists: [...lists, ...appendix] }
  }
  // An audited text has citations and references of its own.
  const [ofPassages, ofWorks] =
    style === 'beside' ? ['Passages', 'Sources of these passages'] : ['Citations', 'References']
  const numbered = cited.map(({ entry }) => entry)
  const lists = [...listed('passages', ofPassages, numbered), ...listed('references', ofWorks, references)]
  return { citing, works, lists: [...lists, ...appendix] }
}

/** For the formats that hold nothing else. */
export function worksIn({ works }: Prepared): Work[] {
  if (works.length > 0) return works
  throw new UserError('This report cites nothing, so it has no references. Choose another format.')
}

function passageOf(
  citation: Citation,
  work: Work,
  table: CitedTable | undefined,
  manner: Manner,
): { passage: Passage; entry: Entry } {
  const { number, page } = citation
  const id = `citation_${number}`
  // Text directly under a document's title belongs to no section, and an article's link needs none.
  const isPlaceless = citation.locator === `§ ${citation.title}` || (manner.linksOut && page === null)
  const locator = isPlaceless ? null : oneLine(locatorOf(citation) ?? '') || null
  const label = locator === null ? work.label : `${work.label}, ${isolated(locator)}`

  const text = oneLine(citation.quote).replace(/^• /, '')
  const quote = table?.pointer ?? (manner.hasQuotes && text !== '' ? `“${isolated(text)}”` : null)
  const passage = { id, number, work, locator, label, quote }
  return { passage, entry: { id, number, content: quotationOf(passage) } }
}

/** `Roe, 2024, p. 3: “…”`, linked to the reference. */
export function quotationOf({ work, label, quote }: Passage): Inline[] {
  return [{ type: 'jump', text: label, id: work.id }, ...(quote === null ? [] : [words(`: ${quote}`)])]
}

function listed(type: 'passages' | 'references', heading: string, entries: Entry[]): Part[] {
  return entries.length === 0 ? [] : [{ type, heading, entries }]
}

const LONGEST_SHORT_TITLE = 40
const HAS_ITALICS = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}]/u
const NO_DATE = 'n.d.'

const DATA_FILE = /\.(?:csv|tsv|xls[xmb]?|ods)$/i

type Unlabelled = Omit<Work, 'id' | 'key' | 'label' | 'year'>

/** Each cited source's work, by author. Numbered works go by their titles, and need no letter after the year. */
function worksOf(citations: Citation[], isClean: boolean, isNumbered: boolean): Map<string, Work> {
  const collator = new Intl.Collator('en', { numeric: true })
  // The files of one Zotero item are one work, or neither would keep its citation key.
  const files = Map.groupBy(bibliographyOf(citations), ({ source, title, citations: [first] }) =>
    first?.citationKey ? JSON.stringify([first.citationKey, title, first.authors]) : source,
  )
  const sorted = [...files.values()]
    .map((own) => {
      const citation = { ...own[0]!.citations[0]!, name: own.map(({ name }) => name).join(', ') }
      return { sources: own.map(({ source }) => source), citation, work: detailsOf(citation, isClean) }
    })
    .map((entry) => ({ ...entry, lead: leadOf(entry.work), year: yearOf(entry.work.published) ?? NO_DATE }))
    .toSorted(
      (a, b) =>
        collator.compare(sortKeyOf(a.work), sortKeyOf(b.work)) ||
        collator.compare(a.year, b.year) ||
        collator.compare(a.work.title, b.work.title),
    )
  const alike = Map.groupBy(sorted, ({ lead, year }) => `${lead} ${year}`)
  const keys = keysOf(sorted.map(({ citation, work }) => ({ ...citation, ...work })))

  return new Map(
    sorted.flatMap((entry, index) => {
      const twins = alike.get(`${entry.lead} ${entry.year}`)!
      const letter =
        twins.length === 1 || isNumbered
          ? ''
          : `${entry.year === NO_DATE ? '-' : ''}${lettersFor(twins.indexOf(entry))}`
      const year = `${entry.year}${letter}`
      // A title alone says all that is known.
      const dated = year === NO_DATE && entry.work.authors.length === 0 ? entry.lead : `${entry.lead}, ${year}`
      const titled = [entry.work.authors.length > 0 && entry.lead, isolated(entry.work.title)]
        .filter(Boolean)
        .join(', ')
      const label = isNumbered ? titled : dated
      const work = { ...entry.work, id: `reference_${index + 1}`, key: keys[index]!, label, year }
      return entry.sources.map((source) => [source, work] as const)
    }),
  )
}

function detailsOf(citation: Citation, isClean: boolean): Unlabelled {
  const { source, name, published, doi, isSnippet, retracted } = citation
  const url = isAddress(source) ? (URL.parse(source)?.href ?? null) : null
  const title = oneLine(citation.title).trim() || oneLine(basename(name))
  const written = citation.authors.map((author) => oneLine(author).trim()).filter(Boolean)
  // "Acme: Annual report, 2022" is how a title is composed for an organisation's report.
  const issuer =
    written.length === 1 && citation.documentKind && title.startsWith(`${written[0]}: `) ? written[0] : null
  const authors = written.map((author): Name =>
    author === issuer || citation.organisations?.includes(author)
      ? { family: author, given: null, suffix: null }
      : parseName(author),
  )
  return {
    title: issuer ? title.slice(`${issuer}: `.length) : title,
    authors,
    published,
    doi,
    url,
    container: oneLine(citation.container ?? '').trim() || null,
    tags: isClean ? [] : (citation.tags ?? []).map(oneLine),
    kind: citation.documentKind ?? null,
    isData: DATA_FILE.test(name),
    file: !isClean && url === null && !isToolResult(source) ? oneLine(name) : null,
    caveat: isToolResult(source)
      ? 'Result of an MCP tool'
      : isSnippet && !isClean
        ? 'Search snippet or abstract only'
        : null,
    retraction: retracted ? describeRetraction(retracted) : null,
  }
}

function leadOf({ authors, title }: Unlabelled): string {
  return authors.length > 0 ? isolated(shortNames(authors)) : `“${isolated(shorten(title, LONGEST_SHORT_TITLE))}”`
}

function sortKeyOf({ authors, title }: Unlabelled): string {
  return authors.length > 0 ? shortNames(authors) : title
}

export function inItalics(title: string): Inline {
  return words(isolated(title), HAS_ITALICS.test(title) ? 'emphasis' : 'plain')
}

/** "Roe, Jane (2024). Title. Journal. Where to find it". Without authors, the title leads. */
export function referenceOf(work: Work): Inline[] {
  const { authors, year, title, container, doi, url, file, caveat } = work
  const stopAfter = (text: string): Inline => words(/[.?!。]$/.test(text) ? '' : '.')
  const named = container === null ? inItalics(title) : words(isolated(title))
  const opening =
    authors.length > 0
      ? [words(`${isolated(fullNames(authors))} (${year}). `), named, stopAfter(title)]
      : [named, words(` (${year}).`)]
  if (container !== null) opening.push(words(' '), inItalics(container), stopAfter(container))
  const addresses = [doi && addressOfDoi(doi), url]
  const links = [...new Set(addresses)].flatMap((address): Inline[] =>
    address ? [words(' '), { type: 'link', text: address, url: address }] : [],
  )
  const remarks = [
    file !== null && file !== title && `File: ${isolated(file)}`,
    caveat && `(${caveat.charAt(0).toLowerCase()}${caveat.slice(1)})`,
  ]
  return [
    ...opening,
    ...links,
    ...(work.retraction === null ? [] : [words(' '), words(`${work.retraction}.`, 'strong')]),
    ...remarks.flatMap((text): Inline[] => (text ? [words(' '), { type: 'aside', text }] : [])),
  ]
}
