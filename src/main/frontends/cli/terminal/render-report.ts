import type { Seo } from '@shared/article/kind'
import { describeState } from '@shared/audit/schema'
import { countOf, shorten } from '@shared/format/words'
import { CHANGE_LABELS, describeMark } from '@shared/refresh/change'
import {
  byGravity,
  summariseRefresh,
  summariseSources,
  type Change,
  type ComparedPassage,
  type Refresh,
} from '@shared/refresh/schema'
import {
  bibliographyOf,
  bylineOf,
  contextBeside,
  describeSourceCount,
  describeVerdict,
  isAddress,
  isFile,
  isOpenDoubt,
  isQuotesOnly,
  locatorOf,
  referencesOf,
  remarkOn,
  sentencesOf,
  standingOf,
  summariseCoverage,
  tallyOfFindings,
  workingsOf,
} from '@shared/report/reading'
import {
  describeRetraction,
  type Block,
  type Coverage,
  type Report,
  type Sentence,
  type Span,
} from '@shared/report/schema'
import { oneLine, placeOf, printable, wrap, type Screen, type Style } from './text'

const SPAN_STYLES: Record<Span['style'], Style> = {
  plain: [],
  strong: 'bold',
  emphasis: 'italic',
  code: 'cyan',
  math: 'cyan',
}
const MAX_QUOTE_LENGTH = 300
const MAX_FILES_NAMED = 20

export function renderReport(report: Report, screen: Screen): string {
  const title = `${screen.paint('bold', oneLine(report.title))}\n${screen.paint('dim', bylineOf(report))}`
  const parts = [
    wrap(title, screen.width),
    ...renderBody(report, screen),
    ...(report.seo ? [renderSeo(report.seo, screen)] : []),
    ...(report.audit ? [renderAudit(report, screen)] : []),
    renderCoverage(report.coverage, screen),
  ]
  return `\n${parts.join('\n\n')}`
}

/** Its question stands just above it, so it needs no title. */
export function renderAnswer(report: Report, screen: Screen): string {
  return `\n${renderBody(report, screen).join('\n\n')}`
}

function renderBody(report: Report, screen: Screen): string[] {
  return [
    ...report.blocks.map((block) => renderBlock(block, report, screen)),
    ...report.notes.map((note) => wrap(printable(note), screen.width, screen.paint('yellow', 'Note: '))),
    ...renderSources(report, screen),
  ]
}

function renderSeo({ title, description, keywords, slug }: Seo, screen: Screen): string {
  const rows = Object.entries({ Title: title, Description: description, Keywords: keywords.join(', '), Slug: slug })
  const lines = rows.map(([name, value]) => wrap(oneLine(value), screen.width, screen.paint('dim', name.padEnd(13))))
  return [screen.paint('bold', 'SEO'), ...lines].join('\n')
}

function renderBlock(block: Block, report: Report, screen: Screen): string {
  const prose = (sentences: Sentence[]): string => sentences.map((one) => renderSentence(one, report, screen)).join(' ')
  switch (block.type) {
    case 'heading':
      return wrap(screen.paint(block.level === 2 ? ['bold', 'underline'] : 'bold', block.text), screen.width)
    case 'paragraph':
      return wrap(prose(block.sentences), screen.width)
    case 'quote': {
      const cited = report.citations.find(({ number }) => number === block.sentences[0]?.citations[0])
      const origin = [cited && placeOf(cited.name, cited), contextBeside(block.context, cited)]
        .filter(Boolean)
        .join(' · ')
      const bar = screen.paint('dim', '│ ')
      const lines = origin ? [prose(block.sentences), screen.paint('dim', oneLine(origin))] : [prose(block.sentences)]
      return wrap(lines.join('\n'), screen.width, bar, bar)
    }
    case 'list':
      return block.items
        .map((item, index) => {
          const count = describeSourceCount(block.confidence?.[index])
          const below = count ? `\n${screen.paint('dim', count)}` : ''
          return wrap(`${prose(item)}${below}`, screen.width, block.ordered ? `${index + 1}. ` : '• ')
        })
        .join('\n')
    case 'math':
      return screen.paint('cyan', oneLine(block.tex))
    case 'table':
      // A record for each row, since cells that hold cited sentences rarely fit side by side.
      return block.rows
        .map((row) => row.map((cell, column) => `${screen.paint('dim', `${block.header[column]}:`)} ${prose(cell)}`))
        .map((cells) => wrap(cells.join('\n'), screen.width, '• '))
        .join('\n')
    case 'code':
      return printable(block.text).replace(/^/gm, '    ')
  }
}

/** An audited text has numbers of its own in brackets. */
function markOf(number: number, { audit }: Report): string {
  return audit ? `‹${number}›` : `[${number}]`
}

function renderSentence(sentence: Sentence, report: Report, screen: Screen): string {
  const { spans, citations, reason, calculations, change } = sentence
  const parts = [spans.map(({ style, text }) => screen.paint(SPAN_STYLES[style], text.replace(/\s+/g, ' '))).join('')]
  if (citations.length > 0) parts.push(screen.paint('cyan', citations.map((number) => markOf(number, report)).join('')))
  if (isOpenDoubt(sentence)) {
    parts.push(screen.paint('yellow', `(⚠ ${describeVerdict(sentence)}${reason ? `: ${oneLine(reason)}` : ''})`))
  } else if (standingOf(sentence) === 'accepted') {
    parts.push(screen.paint('dim', `(${describeVerdict(sentence)})`))
  }
  if (change && change.kind !== 'holds') parts.push(screen.paint('magenta', `(${describeMark(change)})`))
  if (calculations?.length)
    parts.push(screen.paint('dim', oneLine(`(recomputed by code: ${workingsOf(sentence).join('; ')})`)))
  return parts.join(' ')
}

function renderSources(report: Report, screen: Screen): string[] {
  const entries = bibliographyOf(report.citations).map(({ source, title, name, details, citations }) => {
    const isPage = isAddress(source)
    const passages = citations.map((citation) => {
      const { number } = citation
      const quote = citation.query?.sql ?? citation.quote
      // A Quotes only report has shown its quotes already.
      const words = !isQuotesOnly(report) && quote && screen.paint('dim', `“${shorten(quote, MAX_QUOTE_LENGTH)}”`)
      const place = !isFile(source) ? oneLine(locatorOf(citation) ?? '') : placeOf(name, citation)
      return wrap(
        [place, words].filter(Boolean).join(' '),
        screen.width,
        screen.paint('cyan', `  ${markOf(number, report)} `),
      )
    })
    const about = details === '' ? [] : [wrap(screen.paint('dim', oneLine(details)), screen.width, '  ')]
    // Never wrapped, so that it can be copied whole.
    const address = isPage ? [`  ${oneLine(source)}`] : []
    const retracted = citations[0]?.retracted
    const warning = retracted ? [screen.paint('red', `  ⚠ ${describeRetraction(retracted)}`)] : []
    return [wrap(oneLine(title), screen.width), ...warning, ...about, ...address, ...passages].join('\n')
  })
  return entries.length === 0 ? [] : [screen.paint(['bold', 'underline'], 'Sources'), entries.join('\n')]
}

function renderCoverage(coverage: Coverage[], screen: Screen): string {
  const troubled = coverage.filter((entry) => remarkOn(entry) !== '')
  const lines = troubled
    .toSorted((a, b) => Number(b.state === 'unreadable') - Number(a.state === 'unreadable'))
    .slice(0, MAX_FILES_NAMED)
    .map((entry) => wrap(oneLine(`${entry.name} (${entry.state}): ${remarkOn(entry)}`), screen.width, '  ', '    '))
  const unnamed = troubled.length - lines.length
  if (unnamed > 0) lines.push(`  …and ${countOf(unnamed, 'more source')}, which --json lists.`)
  return [screen.paint('bold', summariseCoverage(coverage)), ...lines].join('\n')
}

/** How many sentences have each finding, and each reference that was not simply read. */
function renderAudit(report: Report, screen: Screen): string {
  const tally = tallyOfFindings(sentencesOf(report.blocks)).map(({ label, count }) => `${count} ${label}`)
  const lines = referencesOf(report)
    .filter(({ reason }) => reason !== null)
    .map((one) => wrap(oneLine(`${one.label} (${describeState(one)}): ${one.reason}`), screen.width, '  ', '    '))
  return [wrap(screen.paint('bold', `Findings: ${tally.join(', ') || 'none'}`), screen.width), ...lines].join('\n')
}

const STYLES: Record<Change['kind'], Style> = {
  contradicted: 'red',
  changed: 'yellow',
  gone: 'yellow',
  new: 'green',
  unreached: 'dim',
}

export function renderRefresh(refresh: Refresh, screen: Screen): string {
  const summary = `${screen.paint('bold', summariseRefresh(refresh))}\n${screen.paint('dim', summariseSources(refresh))}`
  return `\n${[wrap(summary, screen.width), ...byGravity(refresh).map((change) => renderChange(change, screen))].join('\n\n')}`
}

function renderChange({ kind, reason, was, now, before, after }: Change, screen: Screen): string {
  const line = (label: string, text: string): string =>
    wrap(oneLine(text), screen.width, screen.paint('dim', `  ${label.padEnd(8)}`))
  // A quote is its own passage, and once is enough.
  const passages = (label: string, all: ComparedPassage[]): string[] =>
    all
      .filter(({ quote }) => quote !== was && quote !== now)
      .map((passage) =>
        line(label, `“${shorten(passage.quote, MAX_QUOTE_LENGTH)}” (${placeOf(passage.name, passage)})`),
      )
  const names = [...new Set([...before, ...after].map(({ name }) => name))].join(', ')
  return [
    wrap(
      `${screen.paint(STYLES[kind], CHANGE_LABELS[kind])} ${screen.paint('dim', oneLine(`· ${names}`))}`,
      screen.width,
    ),
    ...(was === null ? [] : [line(was === now ? 'Claim' : 'Was', was)]),
    ...(now === null || now === was ? [] : [line('Now', now)]),
    ...(reason === null ? [] : [line('Why', reason)]),
    ...passages('Before', before),
    ...passages('After', after),
  ].join('\n')
}
