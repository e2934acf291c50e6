import {
  Bookmark,
  BorderStyle,
  Document,
  Footer,
  HeadingLevel,
  Packer,
  PageNumber,
  Paragraph,
  Table,
  TableCell,
  TableLayoutType,
  TableRow,
  TextRun,
  WidthType,
  type FileChild,
} from 'docx'
import { plainTextOf, runsRightToLeft, words } from '../../prepare/text'
import type { Inline, Part, Prepared } from '../../prepare/types'
import { equationOf, INK, LINE, literal, NUMBERING, paragraphOf, rule, runsOf, STYLES, TABLE_TYPE_SIZE } from './runs'

/** In twentieths of a point. */
const PAPERS = { a4: { width: 11_906, height: 16_838 }, letter: { width: 12_240, height: 15_840 } }
const MARGIN = 1_360

export function render({ title, masthead, parts, options }: Prepared): Promise<Uint8Array> {
  const size = PAPERS[options.paper]
  const underline = { border: { bottom: { ...rule(INK), space: 10 } }, spacing: { after: 280 } }
  // Numbered passages are in the footnotes.
  const shown = withEachQuoteOnce(parts).filter(({ type }) => type !== 'passages' || options.style !== 'numbered')
  const children = [
    paragraphOf([words(title)], { heading: HeadingLevel.TITLE }),
    ...masthead.map((line, index) =>
      paragraphOf([words(line)], { style: 'Subtitle', ...(index === masthead.length - 1 && underline) }),
    ),
    ...shown.flatMap((part, index) => childrenOf(part, index, size.width - 2 * MARGIN)),
  ]
  const pageNumber = new TextRun({ children: [PageNumber.CURRENT, ' / ', PageNumber.TOTAL_PAGES] })
  const section = {
    properties: { page: { size, margin: { top: MARGIN, right: MARGIN, bottom: MARGIN, left: MARGIN } } },
    footers: { default: new Footer({ children: [new Paragraph({ style: 'Footer', children: [pageNumber] })] }) },
    children,
  }
  const credits = { title, creator: 'Footnote', lastModifiedBy: 'Footnote' }
  return Packer.toBuffer(new Document({ ...credits, styles: STYLES, numbering: NUMBERING, sections: [section] }))
}

function childrenOf(part: Part, index: number, width: number): FileChild[] {
  switch (part.type) {
    case 'heading':
      return [headingOf(part.text, part.level)]
    case 'paragraph':
      return [paragraphOf(part.content)]
    case 'quote': {
      if (part.credit.length === 0) return [paragraphOf(part.content, { style: 'Quote' })]
      const alignment = runsRightToLeft(plainTextOf(part.content)) ? 'right' : undefined
      return [
        paragraphOf(part.content, { style: 'Quote', keepNext: true }),
        paragraphOf(part.credit, { style: 'QuoteCredit', alignment }),
      ]
    }
    case 'list': {
      // An instance of its own starts each list at 1.
      const numbering = { reference: part.ordered ? 'numbers' : 'bullets', level: 0, instance: index }
      return part.items.map((item) => paragraphOf(item, { numbering }))
    }
    case 'table':
      // A table has no space after it, and two in a row would merge.
      return [tableOf(part, width), new Paragraph({ style: 'TableText' })]
    case 'code':
      return [new Paragraph({ style: 'CodeBlock', children: part.text.split('\n').flatMap(codeLineOf) })]
    case 'math':
      return [new Paragraph({ alignment: 'center', children: [equationOf(part.tex)] })]
    case 'passages':
    case 'references': {
      const entries = part.entries.map(
        ({ id, number, content }) =>
          new Bookmark({ id, children: runsOf(number === null ? content : [words(`${number}. `), ...content], false) }),
      )
      return [
        headingOf(part.heading, 2),
        ...entries.map((entry) => new Paragraph({ style: 'Bibliography', children: [entry] })),
      ]
    }
  }
}

/** The title has a style of its own, so a report's sections are Word's first level. */
function headingOf(text: string, level: 2 | 3): Paragraph {
  return paragraphOf([words(text)], { heading: level === 2 ? HeadingLevel.HEADING_1 : HeadingLevel.HEADING_2 })
}

function codeLineOf(line: string, index: number): TextRun[] {
  return [...(index === 0 ? [] : [new TextRun({ break: 1 })]), ...literal(line)]
}

/** Every sentence has a footnote of its own, so a table from one passage would fill its page with that quote. */
function withEachQuoteOnce(parts: Part[]): Part[] {
  const quoted = new Set<string>()
  const thin = (content: Inline[]): Inline[] =>
    content.map((inline) => {
      if (inline.type !== 'numbers') return inline
      const passages = inline.passages.map((passage) =>
        quoted.has(passage.id) ? { ...passage, quote: null } : passage,
      )
      for (const { id, quote } of passages) if (quote !== null) quoted.add(id)
      return { ...inline, passages }
    })
  return parts.map((part) => {
    if (part.type === 'list') return { ...part, items: part.items.map(thin) }
    if (part.type === 'table') return { ...part, rows: part.rows.map((row) => row.map(thin)) }
    return 'content' in part ? { ...part, content: thin(part.content) } : part
  })
}

const NO_LINE = { style: BorderStyle.NONE }
const PADDING = 100

function tableOf({ columns, rows, scale }: Part & { type: 'table' }, width: number): Table {
  const header = columns.map(({ heading }) => [words(heading)])
  const columnWidths = columns.map(({ share }) => Math.floor(share * width))
  const size = scale < 1 ? Math.floor(TABLE_TYPE_SIZE * scale) : undefined
  const padding = Math.round(PADDING * scale)

  const rowOf = (cells: Inline[][], isHeader: boolean): TableRow =>
    new TableRow({
      tableHeader: isHeader || undefined,
      cantSplit: true,
      children: cells.map(
        (cell, index) =>
          new TableCell({
            width: { size: columnWidths[index]!, type: WidthType.DXA },
            borders: isHeader ? { bottom: rule(INK) } : undefined,
            children: [
              paragraphOf(
                cell,
                {
                  style: isHeader ? 'TableHeading' : 'TableText',
                  alignment: columns[index]!.isNumeric ? 'right' : undefined,
                },
                { size },
              ),
            ],
          }),
      ),
    })

  return new Table({
    layout: TableLayoutType.FIXED,
    width: { size: width, type: WidthType.DXA },
    columnWidths,
    visuallyRightToLeft: runsRightToLeft(plainTextOf(header.flat())) || undefined,
    margins: { top: 70, bottom: 70, left: padding, right: padding },
    borders: {
      top: NO_LINE,
      left: NO_LINE,
      right: NO_LINE,
      insideVertical: NO_LINE,
      insideHorizontal: rule(LINE),
      bottom: rule(LINE),
    },
    rows: [rowOf(header, true), ...rows.map((row) => rowOf(row, false))],
  })
}
