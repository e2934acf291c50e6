import { describeState, type Audit, type AuditedReference } from '@shared/audit/schema'
import type { ExportOptions } from '@shared/contract/export'
import { countOf, dayOf, upperFirst } from '@shared/format/words'
import { CHANGE_LABELS } from '@shared/refresh/change'
import { byGravity, summariseRefresh, summariseSources, type Change, type Refresh } from '@shared/refresh/schema'
import {
  bylineOf,
  caveatOn,
  describeCalculation,
  isAddress,
  isOpenDoubt,
  isQuotesOnly,
  remarkOn,
  sentencesOf,
  STANDINGS,
  summariseCoverage,
  tallyOf,
  textOf,
} from '@shared/report/reading'
import type { Block, QuotedTable, Report, Sentence } from '@shared/report/schema'
import { partOf } from './blocks'
import { bodyOf, withoutAdvice } from './notes'
import { flagOf } from './prose'
import { sourcesOf } from './sources'
import { cleaned, isolated, oneLine, words } from './text'
import type { Inline, Part, Prepared } from './types'

/** What an export needs to know of a report's run. */
export interface Background {
  /** The ISO day of the research. */
  date: string
  isArticle?: boolean
  isEvidenceTable?: boolean
  /** Which version it is, where that is not the one delivered: "Edited by you." */
  version?: string | null
  refresh?: Refresh | null
  /** What the user said while it ran. */
  steering?: string[]
  /** By the citation's number, for those that are rows of a table. */
  tables?: Record<number, QuotedTable>
}

export function prepare(original: Report, background: Background, options: ExportOptions): Prepared {
  const { date, isArticle = false, isEvidenceTable, version, refresh, steering = [], tables = {} } = cleaned(background)
  const report = cleaned(original)
  const { clean: isClean = false } = options
  const linksOut = isClean && isArticle
  const citesEachCell = isEvidenceTable === true && !isClean
  // An audited text is whole without Footnote's citations.
  const citations = isClean && report.audit ? [] : report.citations
  // A Quotes only report shows every quote already.
  const hasQuotes = options.quotes && !isClean && !isQuotesOnly(report)
  const style = report.audit ? 'beside' : options.style
  const { citing, works, lists } = sourcesOf(citations, { style, isClean, linksOut, citesEachCell, hasQuotes, tables })
  const body = [...bodyOf(report, steering).map((block) => partOf(block, citing, citations)), ...lists]

  const day = dayOf(date)
  const byline = [oneLine(bylineOf(report)), version].filter(Boolean).join(' ')
  const tally = isQuotesOnly(report) ? '' : describeTally(report)
  const forReview = [`${day} · ${byline}`, ...(tally === '' ? [] : [`Sentences: ${tally}`])]
  return {
    title: oneLine(report.title),
    seo: report.seo,
    masthead: isClean ? (isArticle || report.audit ? [] : [day]) : forReview,
    parts: isClean ? body : [...(refresh ? changesOf(refresh) : []), ...body, ...closingOf(report)],
    works,
    // Its passages are listed, and are no footnotes.
    options: { ...options, clean: isClean, style: report.audit ? 'author-date' : options.style },
  }
}

/** For text that is read as it stands. A chart leaves its title and its table. */
export function withoutPictures(report: Prepared): Prepared {
  const parts = report.parts.map((part) =>
    part.type === 'table' && part.chart ? { ...part, caption: part.chart.title, chart: undefined } : part,
  )
  return { ...report, parts }
}

/** What a clean copy would keep from its reader. Null where that is nothing. */
export function warningOnClean({ blocks, citations }: Report): string | null {
  const sentences = sentencesOf(blocks).filter(({ review }) => review !== 'accepted')
  const isRetracted = (sentence: Sentence): boolean => sentence.citations.some((at) => citations[at - 1]?.retracted)
  const doubted = sentences.filter((sentence) => isOpenDoubt(sentence) || isRetracted(sentence))
  const unchecked = sentences.filter((sentence) => sentence.verdict === 'unchecked' && !doubted.includes(sentence))
  const faults = [
    doubted.length > 0 && `${countOf(doubted.length, 'sentence is', 'sentences are')} in doubt`,
    unchecked.length > 0 && `${countOf(unchecked.length, 'sentence has', 'sentences have')} not been checked`,
  ].filter(Boolean)
  return faults.length === 0 ? null : `${faults.join(' and ')}, and a clean copy does not show that.`
}

/** What a refresh found, which the reader of a new version is told first. */
function changesOf(refresh: Refresh): Part[] {
  const items = byGravity(refresh).map(itemOf)
  return [
    {
      type: 'paragraph',
      content: [words(summariseRefresh(refresh), 'strong'), words(` ${summariseSources(refresh)}`)],
    },
    ...listOf(items),
    ...(items.length === 0 ? [] : [{ type: 'heading', level: 2, text: 'The report as it now stands' } as const]),
  ]
}

function itemOf({ kind, reason, was, now }: Change): Inline[] {
  const quoted = (text: string): string => `“${isolated(oneLine(text))}”`
  const claim = [was, now !== was && now].flatMap((text) => (text ? quoted(text) : [])).join(' now reads ')
  return [
    words(`${upperFirst(CHANGE_LABELS[kind])}:`, 'strong'),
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
  const remarks = coverage.flatMap((entry) => {
    const remark = withoutAdvice(remarkOn(entry))
    const isWorthALine = remark !== '' || entry.state === 'skipped' || entry.state === 'unreadable'
    return isWorthALine ? [[words(`${isolated(entry.name)} (${entry.state})${remark && `: ${remark}`}`)]] : []
  })
  const facts = [...notes.map(withoutAdvice), caveat].flatMap((note) => (note ? [[words(note)]] : []))
  const named = blocks.flatMap(namedSentencesIn)
  return [
    ...section('Flagged sentences', listOf(named.flatMap(doubtOf))),
    ...section('Recomputed figures', listOf(named.flatMap(workingOf))),
    ...section('The text’s references', listOf(statesOf(audit))),
    ...section('Notes', listOf(facts)),
    ...section('Coverage', [
      { type: 'paragraph', content: [words(`${summariseCoverage(coverage)}.`)] },
      ...listOf(remarks),
    ]),
  ]
}

interface Named {
  sentence: Sentence
  /** How a list refers to it. */
  name: Inline[]
}

/** A cell says nothing without its row and its column. */
function namedSentencesIn(block: Block): Named[] {
  const named = (sentence: Sentence, place: string): Named => ({
    sentence,
    name: [words(`${place}“`), ...sentence.spans.map((span) => words(span.text, span.style)), words('” ')],
  })
  if (block.type !== 'table') return sentencesOf([block]).map((sentence) => named(sentence, ''))
  return block.rows.flatMap((row) =>
    row.flatMap((cell, column) => {
      const place = [column > 0 && row[0]?.map(textOf).join(' '), block.header[column]].filter(Boolean).join(', ')
      return cell.map((sentence) => named(sentence, place && `${isolated(place)}: `))
    }),
  )
}

function doubtOf({ sentence, name }: Named): Inline[][] {
  const flag = flagOf(sentence)
  return flag === null ? [] : [[...name, flag, words(' '), { type: 'aside', text: flag.reason }]]
}

function workingOf({ sentence, name }: Named): Inline[][] {
  const working = describeCalculation(sentence)
  return working === null ? [] : [[...name, { type: 'aside', text: oneLine(working) }]]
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
    const reason = withoutAdvice(reference.reason ?? '')
    return [
      words(`${isolated(oneLine(nameOf(reference)))} `),
      words(`(${describeState(reference)})`, 'strong'),
      ...(reason === '' ? [] : [words(` ${oneLine(reason)}`)]),
    ]
  })
}

/** A file is named as the audited text names it, since its full path is private. */
function nameOf({ label, entry, source }: AuditedReference): string {
  if (entry !== null) return label.startsWith('[') ? `${label} ${entry}` : entry
  return source !== null && isAddress(source) ? source : label
}
