import { roundBox, turnBox } from '@shared/document/boxes'
import type { Box } from '@shared/document/snapshot'
import { joinLines, type Vocabulary } from '../../../join-lines'
import { rowBlock, type DraftBlock } from '../../../reader'
import { isSameSize } from './geometry'
import type { Layer } from './layers'
import type { Line } from './lines'
import { CAPTION, endsSentence, type Paragraph } from './paragraphs'

/** How the bulk of a document is set. */
export interface HouseStyle {
  size: number
  font: string
  vocabulary: Vocabulary
}

const SECTION_NUMBER = /^(?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,5}\.|[A-Z](?:\.\d{1,2})*\.?) (?=[\p{Lu}\p{Lo}])/u
/** Nothing but the signs that refer to notes, parted from their words. */
const NOTE_MARKS = /^(?:(?:[⁰¹²³⁴-⁹˒*∗†‡]|\((?:\d|[a-z])\)|\[\d{1,3}\])[ ,]{0,2}){1,6}$/
const LONGEST_HEADING = 200

/** Names each paragraph of a page for what it is. */
export function blocksOf(paragraphs: readonly Paragraph[], layer: Layer, style: HouseStyle): DraftBlock[] {
  return paragraphs.map((paragraph, index) => {
    const { cells, isHeader, opensTable } = paragraph.first
    const box = boxOf(paragraph.lines, layer)
    if (cells) return { ...rowBlock(cells, isHeader), opensTable, box }
    // A link's anchor inside a title leaves a space before its last letter: "Balance Shee t".
    const text = textOf(paragraph, style.vocabulary).replace(
      /\b(\p{Lu}\p{Ll}{3,}) ([b-z])(?= \p{Lu}|$)/gu,
      (apart, word: string, letter: string) =>
        style.vocabulary.has(word.toLowerCase() + letter) ? word + letter : apart,
    )
    const isSmallNumber = /^\d{1,2}$/.test(text) && paragraph.first.size < style.size * 0.75
    if (isSmallNumber || NOTE_MARKS.test(text)) return { kind: 'furniture', text, box }
    const kind = isHeading(paragraph, text, paragraphs[index + 1], style) ? 'heading' : 'paragraph'
    return { kind, text, box, type: typeOf(paragraph, text, style) }
  })
}

/** The block with `change` made to its text, or to each of its cells. */
export function rewritten(block: DraftBlock, change: (text: string) => string): DraftBlock {
  const cells = block.cells?.map((cell) => cell && change(cell))
  if (!cells) return { ...block, text: change(block.text) }
  const isSame = cells.every((cell, index) => cell === block.cells?.[index])
  return isSame ? block : { ...block, ...rowBlock(cells, block.kind === 'header-row') }
}

/** Around the lines, on the page as it is shown. */
export function boxOf(lines: readonly Pick<Line, 'parts' | 'baseline' | 'size' | 'top'>[], layer: Layer): Box {
  const parts = lines.flatMap((line) => line.parts)
  const across = (x: number): number => Math.min(1, Math.max(0, (x - layer.left) / (layer.right - layer.left)))
  const down = (y: number): number => Math.min(1, Math.max(0, (y - layer.top) / (layer.bottom - layer.top)))
  const left = across(Math.min(...parts.map((part) => part.left)))
  const right = across(Math.max(...parts.map((part) => part.right)))
  const top = down(Math.min(...lines.map((line) => line.top ?? line.baseline - line.size)))
  const bottom = down(Math.max(...lines.map(({ baseline, size }) => baseline + size / 4)))
  return roundBox(turnBox([left, top, right - left, bottom - top], layer.turns))
}

function typeOf(
  { first: { size, font, isOneFont, text: firstLine }, lines }: Paragraph,
  text: string,
  style: HouseStyle,
): DraftBlock['type'] {
  const isLarge = size > style.size * 1.12
  const isTitle = lines.length <= 3 && /^\p{Lu}.{8,150}[^.,:;]$/u.test(text) && !CAPTION.test(text)
  const standsOut = isLarge || (isOneFont && font !== style.font) || !/\p{Ll}/u.test(firstLine)
  return { size, font, firstLine, isLarge, isDistinct: isTitle && standsOut && size >= style.size * 0.88 }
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
