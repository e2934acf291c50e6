import { describeState, type Audit, type AuditedReference } from '@shared/audit/schema'
import type { ExportOptions } from '@shared/contract/export'
import { CHANGE_LABELS } from '@shared/refresh/change'
import { byGravity, summariseRefresh, summariseSources, type Change, type Refresh } from '@shared/refresh/schema'
import {
  bylineOf,
  caveatOn,
  describeCalculation,
  isAddress,
  isQuotesOnly,
  judgeOf,
  remarkOn,
  sentencesOf,
  STANDINGS,
  summariseCoverage,
  tallyOf,
} from '@shared/report/reading'
import type { Report, Sentence } from '@shared/report/schema'
import { partOf } from './blocks'
import { flagOf } from './prose'
import { sourcesOf } from './sources'
import { cleaned, isolated, oneLine, words } from './text'
import type { Inline, Part, Prepared } from './types'

/** `date` is the ISO day of the research. */
export function prepare(
  original: Report,
  date: string,
  options: ExportOptions,
  refresh: Refresh | null = null,
): Prepared {
  const report = cleaned(original)
  // A Quotes only report shows every quote already.
  const hasQuotes = options.quotes && !isQuotesOnly(report)
  const { citing, works, lists } = sourcesOf(report.citations, report.audit ? 'beside' : options.style, hasQuotes)
  const day = new Date(date).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' })
  const tally = isQuotesOnly(report) ? '' : describeTally(report)
  return {
    title: oneLine(report.title),
    seo: report.seo,
    masthead: [`${day} · ${oneLine(bylineOf(report))}`, ...(tally === '' ? [] : [`Sentences: ${tally}`])],
    parts: [
      ...(refresh ? changesOf(refresh) : []),
      ...report.blocks.map((block) => partOf(block, citing, report.citations)),
      ...lists,
      ...closingOf(report),
    ],
    works,
    // Its passages are listed, and are no footnotes.
    options: report.audit ? { ...options, style: 'author-date' } : options,
  }
}

/** What a refresh found, which the reader of a new version is told first. */
function changesOf(original: Refresh): Part[] {
  const refresh = cleaned(original)
  const items = byGravity(refresh).map(itemOf)
  return [
    {
      type: 'paragraph',
      content: [words(summariseRefresh(refresh), 'strong'), words(` ${summariseSources(refresh)}`)],
    },
    ...(items.length === 0
      ? []
      : ([
          { type: 'list', ordered: false, items },
          { type: 'heading', level: 2, text: 'The report as it now stands' },
        ] satisfies Part[])),
  ]
}

function itemOf({ kind, reason, was, now }: Change): Inline[] {
  const quoted = (text: string): string => `“${isolated(oneLine(text))}”`
  const claim = [was, now !== was && now].flatMap((text) => (text ? quoted(text) : [])).join(' now reads ')
  const label = CHANGE_LABELS[kind]
  return [
    words(`${label.charAt(0).toUpperCase()}${label.slice(1)}:`, 'strong'),
    words(` ${claim}`),
    ...(reason === null ? [] : [words(' '), { type: 'aside', text: oneLine(reason) } as const]),
  ]
}

/** "41 supported · 3 partly supported · 1 unsupported". */
function describeTally({ blocks }: Report): string {
  // A doubt that the user accepted is still one to whoever reads the export.
  return tallyOf(sentencesOf(blocks).map((sentence) => ({ ...sentence, review: undefined })))
    .map(({ standing, count }) => `${count.toLocaleString('en-US')} ${STANDINGS[standing].label}`)
    .join(' · ')
}

/** What a reader needs in order to know how far to trust the report. */
function closingOf({ blocks, notes, coverage, audit }: Report): Part[] {
  const caveat = caveatOn(sentencesOf(blocks))
  const remarks = coverage
    .filter((entry) => remarkOn(entry) !== '')
    .map((entry) => [words(`${isolated(entry.name)} (${entry.state}): ${remarkOn(entry)}`)])
  return [
    ...section('Flagged sentences', listOf(sentencesOf(blocks).flatMap(doubtOf))),
    ...section('Recomputed figures', listOf(sentencesOf(blocks).flatMap(workingOf))),
    ...section('The text’s references', listOf(statesOf(audit))),
    ...section('Notes', listOf([...notes, ...(caveat === null ? [] : [caveat])].map((note) => [words(note)]))),
    ...section('Coverage', [
      { type: 'paragraph', content: [words(`${summariseCoverage(coverage)}.`)] },
      ...listOf(remarks),
    ]),
  ]
}

function doubtOf(sentence: Sentence): Inline[][] {
  const flag = flagOf(sentence)
  if (flag === null) return []
  const text = sentence.spans.map((span) => words(span.text, span.style))
  const judge = judgeOf(sentence)
  const why = judge === null ? flag.reason : `${flag.reason} ${judge}.`
  return [[words('“'), ...text, words('” '), flag, words(' '), { type: 'aside', text: why }]]
}

function workingOf(sentence: Sentence): Inline[][] {
  const working = describeCalculation(sentence)
  const text = sentence.spans.map((span) => words(span.text, span.style))
  return working === null ? [] : [[words('“'), ...text, words('” '), { type: 'aside', text: oneLine(working) }]]
}

function listOf(items: Inline[][]): Part[] {
  return items.length === 0 ? [] : [{ type: 'list', ordered: false, items }]
}

function section(text: string, parts: Part[]): Part[] {
  return parts.length === 0 ? [] : [{ type: 'heading', level: 2, text }, ...parts]
}

/** A line for each work that an audited text cites. */
export function statesOf(audit: Audit | undefined): Inline[][] {
  return (audit?.references ?? []).map((reference) => {
    const { reason } = reference
    return [
      words(`${isolated(oneLine(nameOf(reference)))} `),
      words(`(${describeState(reference)})`, 'strong'),
      ...(reason === null ? [] : [words(` ${oneLine(reason)}`)]),
    ]
  })
}

/** A file is named as the audited text names it, since its full path is private. */
function nameOf({ label, entry, source }: AuditedReference): string {
  if (entry !== null) return label.startsWith('[') ? `${label} ${entry}` : entry
  return source !== null && isAddress(source) ? source : label
}
