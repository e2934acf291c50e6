import type { List, Paragraph, PhrasingContent, RootContent } from 'mdast'
import { gfmToMarkdown } from 'mdast-util-gfm'
import { toMarkdown } from 'mdast-util-to-markdown'
import type { Block, Citation, Confidence, Report, Sentence, Span } from '@shared/report'
import {
  bibliographyOf,
  bylineOf,
  contextBeside,
  describeConfidence,
  isAddress,
  locatorOf,
  summariseCoverage,
  VERDICTS,
} from '@shared/report-reading'

/** Built as a syntax tree, so that the serialiser escapes whatever in a source looks like markup. */
export function toMarkdownReport(report: Report): string {
  const children: RootContent[] = [
    { type: 'heading', depth: 1, children: [text(report.title)] },
    paragraph({ type: 'emphasis', children: [text(bylineOf(report))] }),
    ...report.blocks.flatMap((block) => blockOf(block, report.citations)),
    ...section('Notes', report.notes.length === 0 ? [] : [list(report.notes.map((note) => [paragraph(text(note))]))]),
    ...section('Sources', sourcesOf(report)),
    ...section('Coverage', coverageOf(report)),
  ]
  return toMarkdown({ type: 'root', children }, { bullet: '-', extensions: [gfmToMarkdown()] })
}

function blockOf(block: Block, citations: Citation[]): RootContent[] {
  switch (block.type) {
    case 'heading':
      return [{ type: 'heading', depth: block.level, children: [text(block.text)] }]
    case 'paragraph':
      return [paragraph(...proseOf(block.sentences))]
    case 'quote': {
      const citation = citations.find(({ number }) => number === block.sentences.at(-1)?.citations[0])
      const place = [citation?.name, citation && locatorOf(citation)].filter(Boolean).join(', ')
      const context = contextBeside(block.context, citation)
      const credit = paragraph(text(`— ${place}${context === null ? '' : ` (${context})`}`))
      return [{ type: 'blockquote', children: [paragraph(...proseOf(block.sentences)), credit] }]
    }
    case 'list':
      return [
        {
          ...list(
            block.items.map((item, index) => [paragraph(...proseOf(item), ...confidenceOf(block.confidence?.[index]))]),
          ),
          ordered: block.ordered,
        },
      ]
    case 'table': {
      const rows = [block.header.map((cell) => [text(cell)]), ...block.rows.map((row) => row.map(proseOf))]
      return [
        {
          type: 'table',
          children: rows.map((cells) => ({
            type: 'tableRow',
            children: cells.map((children) => ({ type: 'tableCell', children })),
          })),
        },
      ]
    }
    case 'code':
      return [{ type: 'code', value: block.text }]
  }
}

function proseOf(sentences: Sentence[]): PhrasingContent[] {
  return sentences.flatMap(({ spans, citations, verdict, calculations = [] }, index) => [
    ...(index === 0 ? [] : [text(' ')]),
    ...spans.map(phrasingOf),
    ...(citations.length === 0 ? [] : [text(' '), marker(citations.join(']['))]),
    ...calculations.map((calculation) => text(` (= ${calculation})`)),
    ...(verdict !== null && VERDICTS[verdict].doubtful ? [text(' '), marker(`⚠ ${VERDICTS[verdict].label}`)] : []),
  ])
}

function confidenceOf(confidence: Confidence | undefined): PhrasingContent[] {
  return confidence ? [text(' '), { type: 'emphasis', children: [text(`(${describeConfidence(confidence)})`)] }] : []
}

function phrasingOf(span: Span): PhrasingContent {
  if (span.style === 'code') return { type: 'inlineCode', value: span.text }
  return span.style === 'plain' ? text(span.text) : { type: span.style, children: [text(span.text)] }
}

function sourcesOf(report: Report): RootContent[] {
  const entries = bibliographyOf(report.citations).map(({ source, title, name, details, citations }) => [
    paragraph(
      {
        type: 'strong',
        children: [isAddress(source) ? { type: 'link', url: source, children: [text(title)] } : text(title)],
      },
      text(
        `${title === name ? '' : ` (${isAddress(source) ? new URL(source).host : name})`}${details === '' ? '' : `. ${details}`}`,
      ),
    ),
    list(
      citations.map((citation) => {
        const { number, quote } = citation
        // A Quotes only report has just shown every quote.
        const parts = [locatorOf(citation), report.writtenBy !== null && `“${quote}”`].filter(Boolean)
        return [paragraph(marker(String(number)), text(parts.length === 0 ? '' : ` ${parts.join(': ')}`))]
      }),
    ),
  ])
  return entries.length === 0 ? [] : [list(entries)]
}

function coverageOf({ coverage }: Report): RootContent[] {
  const remarks = coverage
    .filter(({ reason }) => reason !== null)
    .map(({ name, state, reason }) => [paragraph(text(`${name} (${state}): ${reason}`))])
  return [paragraph(text(`${summariseCoverage(coverage)}.`)), ...(remarks.length === 0 ? [] : [list(remarks)])]
}

function section(heading: string, content: RootContent[]): RootContent[] {
  return content.length === 0 ? [] : [{ type: 'heading', depth: 2, children: [text(heading)] }, ...content]
}

function list(items: (Paragraph | List)[][]): List {
  return {
    type: 'list',
    spread: false,
    children: items.map((children) => ({ type: 'listItem', spread: false, children })),
  }
}

function paragraph(...children: PhrasingContent[]): Paragraph {
  return { type: 'paragraph', children }
}

/** On one line, and without control characters, which a terminal would obey. */
function text(value: string): PhrasingContent {
  return { type: 'text', value: value.replace(/[\s\p{Cc}]+/gu, ' ') }
}

/** Unescaped, so only ever our own words. */
function marker(label: string): PhrasingContent {
  return { type: 'html', value: `[${label}]` }
}
