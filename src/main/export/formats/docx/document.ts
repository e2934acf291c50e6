import { Bookmark, Document, type FileChild, Footer, HeadingLevel, Packer, PageNumber, Paragraph, TextRun } from 'docx'
import { plainTextOf, runsRightToLeft, words } from '../../prepare/text'
import type { Part, Prepared } from '../../prepare/types'
import { withEachQuoteOnce } from './quote-once'
import { equationOf, literal, paragraphOf, runsOf } from './runs'
import { INK, NUMBERING, rule, STYLES } from './styles'
import { tableOf } from './table'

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
