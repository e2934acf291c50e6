import { joinLines, type Vocabulary } from '../../join-lines'
import { rowBlock, type DraftBlock } from '../../reader'
import { isSameSize } from './geometry'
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
  return paragraphs.map((paragraph, index) => {
    const { cells, isHeader, opensTable } = paragraph.first
    if (cells) return { ...rowBlock(cells, isHeader), opensTable }
    // A link's anchor inside a title leaves a space before its last letter: "Balance Shee t".
    const text = textOf(paragraph, style.vocabulary).replace(
      /\b(\p{Lu}\p{Ll}{3,}) ([b-z])(?= \p{Lu}|$)/gu,
      (apart, word: string, letter: string) =>
        style.vocabulary.has(word.toLowerCase() + letter) ? word + letter : apart,
    )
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
  // Few fonts state their weight truly, so bold is taken to be a font that the text below does not use.
  const hasOwnFont = lines.every((line) => line.isOneFont && line.font !== style.font && line.font !== next.last.font)
  const isCapitals = /\p{Lu}{4}/u.test(text) && !/\p{Ll}/u.test(text)
  if (SECTION_NUMBER.test(text) && (isCapitals || (first.isOneFont && first.font !== style.font)))
    return !endsSentence(text)
  const headsText = next.lines.length > 1 || endsSentence(next.last.text) || SECTION_NUMBER.test(next.first.text)
  const isAtBodySize = isSameSize(first.size, style.size) || first.size >= next.first.size
  return (hasOwnFont || isCapitals) && headsText && isAtBodySize && !text.endsWith('.')
}
