import { joinLines, type Vocabulary } from '../../join-lines'
import { joinCells, type DraftBlock } from '../../reader'
import { isSameSize, shareOf } from './geometry'
import { isFigure } from './lines'
import { CAPTION, endsSentence, type Paragraph } from './paragraphs'

/** How the bulk of a document is set. */
export interface HouseStyle {
  size: number
  font: string
  vocabulary: Vocabulary
}

const SECTION_NUMBER = /^(?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,5}\.|[A-Z](?:\.\d{1,2})*\.?) (?=[\p{Lu}\p{Lo}])/u
const LONGEST_HEADING = 200

/** Names each paragraph of a page for what it is. */
export function blocksOf(paragraphs: readonly Paragraph[], style: HouseStyle): DraftBlock[] {
  const headers = headerRowsOf(paragraphs)
  return paragraphs.map((paragraph, index) => {
    const { cells } = paragraph.first
    if (cells) return { kind: headers.has(paragraph) ? 'header-row' : 'row', text: joinCells(cells) }
    const text = textOf(paragraph, style.vocabulary)
    return { kind: isHeading(paragraph, text, paragraphs[index + 1], style) ? 'heading' : 'paragraph', text }
  })
}

export function textOf({ lines }: Paragraph, vocabulary: Vocabulary): string {
  return joinLines(
    lines.map(({ text }) => text),
    vocabulary,
  )
}

function isHeading(paragraph: Paragraph, text: string, next: Paragraph | undefined, style: HouseStyle): boolean {
  const { first, lines } = paragraph
  if (lines.length > 3 || text.length > LONGEST_HEADING || !/\p{L}{3}|\p{Lo}{2}/u.test(text)) return false
  if (/^[\p{Ll}•]|[,;，]$|[=@]/u.test(text) || CAPTION.test(text)) return false
  const isSentence = /[.。]$/.test(text) && text.length > 40
  // Slides and title pages are large all over; a heading is larger than what it heads.
  if (first.size > style.size * 1.12)
    return !isSentence && (first.size > style.size * 1.5 || next?.first.size !== first.size)
  if (!next || first.size < style.size * 0.88 || isSentence || lines.length > 2 || text.length > 120) return false
  // pdf.js does not tell a font's weight, so bold shows only as a font that the text below does not use.
  const hasOwnFont = lines.every((line) => line.isOneFont && line.font !== style.font && line.font !== next.last.font)
  const isCapitals = /\p{Lu}{4}/u.test(text) && !/\p{Ll}/u.test(text)
  if (SECTION_NUMBER.test(text) && (isCapitals || (first.isOneFont && first.font !== style.font)))
    return !endsSentence(text)
  const headsText = next.lines.length > 1 || endsSentence(next.last.text) || SECTION_NUMBER.test(next.first.text)
  const isAtBodySize = isSameSize(first.size, style.size) || first.size >= next.first.size
  return (hasOwnFont || isCapitals) && headsText && isAtBodySize && !text.endsWith('.')
}

/** In each table, the fullest of the opening rows that hold words rather than figures. */
function headerRowsOf(paragraphs: readonly Paragraph[]): Set<Paragraph> {
  const headers = new Set<Paragraph>()
  for (const [index, paragraph] of paragraphs.entries()) {
    const { cells } = paragraph.first
    const [earlier, previous] = [paragraphs[index - 2], paragraphs[index - 1]]
    // The second line of a cell may stand between two rows of one table.
    const resumes =
      earlier?.first.cells?.length === cells?.length &&
      paragraph.first.baseline - (earlier?.first.baseline ?? 0) < 3 * paragraph.first.size
    if (!cells || previous?.first.cells || resumes) continue
    const opening = paragraphs.slice(index, index + 4)
    const firstOfData = opening.findIndex(({ first }) => !first.cells || holdsData(first.cells))
    const width = (row: Paragraph): number => row.first.cells?.length ?? 0
    const [header] = opening.slice(0, firstOfData < 0 ? 1 : firstOfData).sort((a, b) => width(b) - width(a))
    if (header && paragraphs[paragraphs.indexOf(header, index) + 1]?.first.cells) headers.add(header)
  }
  return headers
}

function holdsData(cells: readonly string[]): boolean {
  return shareOf(cells, (cell) => isFigure(cell) && !/^(?:19|20)\d\d$|\p{L}/u.test(cell)) > 0.2
}
