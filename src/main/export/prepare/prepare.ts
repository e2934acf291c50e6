import type { ExportOptions } from '@shared/export'
import type { Refresh } from '@shared/refresh/schema'
import type { Citation, Report } from '@shared/report'
import { bylineOf, isQuotesOnly, locatorOf } from '@shared/report-reading'
import { partOf } from './blocks'
import { changesOf } from './changes'
import { closingOf, tallyOf } from './closing'
import type { Citing } from './prose'
import { cleaned, isolated, oneLine, words } from './text'
import type { Entry, Inline, Part, Passage, Prepared, Work } from './types'
import { referenceOf, worksOf } from './works'

/** `date` is the ISO day of the research. */
export function prepare(
  original: Report,
  date: string,
  options: ExportOptions,
  refresh: Refresh | null = null,
): Prepared {
  const report = cleaned(original)
  const worksBySource = worksOf(report.citations)
  const works = [...worksBySource.values()]
  // A Quotes only report shows every quote already.
  const hasQuotes = options.quotes && !isQuotesOnly(report)
  const passages = report.citations.map((citation) =>
    passageOf(citation, worksBySource.get(citation.source)!, hasQuotes),
  )

  const isNumbered = options.style === 'numbered' || report.audit !== undefined
  const arePassagesListed = isNumbered || hasQuotes
  const citing: Citing = {
    style: report.audit ? 'beside' : options.style,
    passages: new Map(passages.map((each) => [each.number, each])),
    arePassagesListed,
  }
  const references = listed(
    'references',
    // An audited text has a list of that name already.
    report.audit ? 'Sources of these passages' : 'References',
    works.map((work) => ({ id: work.id, number: null, content: referenceOf(work) })),
  )
  const placeOf = ({ source }: Citation): number => works.indexOf(worksBySource.get(source)!)
  const quoted = (hasQuotes ? report.citations : [])
    .toSorted((a, b) => placeOf(a) - placeOf(b) || a.start - b.start)
    .map(({ number }) => citing.passages.get(number)!)
  const sources = isNumbered
    ? [
        ...listed(
          'passages',
          report.audit ? 'Passages' : 'Citations',
          passages.map((passage) => entryOf(passage, passage.number)),
        ),
        ...references,
      ]
    : [
        ...references,
        ...listed(
          'passages',
          'Quoted passages',
          quoted.map((passage) => entryOf(passage, null)),
        ),
      ]

  const day = new Date(date).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' })
  const tally = isQuotesOnly(report) ? '' : tallyOf(report)
  return {
    title: oneLine(report.title),
    seo: report.seo,
    masthead: [`${day} · ${oneLine(bylineOf(report))}`, ...(tally === '' ? [] : [`Sentences: ${tally}`])],
    parts: [
      ...(refresh ? changesOf(refresh) : []),
      ...report.blocks.map((block) => partOf(block, citing, report.citations)),
      ...sources,
      ...closingOf(report),
    ],
    works,
    // Its passages are listed, and are no footnotes.
    options: report.audit ? { ...options, style: 'author-date' } : options,
  }
}

function passageOf(citation: Citation, work: Work, hasQuote: boolean): Passage {
  const locator = locatorOf(citation)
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
