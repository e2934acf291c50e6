import type { TextRange } from '@shared/document/snapshot'
import type { Markup } from '../readers/pdf/annotations/markup'
import { around, middleOf, overlaps, type Rectangle } from '../rectangle'
import { commentBlocks } from '../structure/spans'
import { align, keyOf } from './align'
import type { Word } from './words'

/** As multiples of a line's height: the widest space in a line of prose, and the widest before a closing sign. */
const WIDEST_SPACE = 2.5
const WIDEST_BEFORE_SIGN = 0.5
const OPENING_SIGN = /^[\p{Ps}\p{Pi}\p{Sc}•☒☐]+$/u

/**
 * A rectangle for each line of the quote, which is a range of `text`, in the order of reading. A comment is not printed
 * on the page, so it has the rectangles of its `markup`.
 */
export function boxesOf(
  words: readonly Word[],
  markup: readonly Markup[],
  text: string,
  quote: TextRange,
): Rectangle[] {
  if (quote.start >= quote.end) return []
  let pageText = text
  const comments = new Set<Rectangle>()
  for (const { texts, lines, area } of markup) {
    for (const { text: comment } of texts.flatMap((one) => commentBlocks(one))) {
      const start = pageText.indexOf(comment)
      if (start < 0) continue
      pageText = pageText.replace(comment, ' '.repeat(comment.length))
      if (start < quote.end && start + comment.length > quote.start)
        for (const box of lines.length > 0 ? lines : [area]) comments.add(box)
    }
  }
  const places = align(words, pageText)
  placeSigns(words, places)
  const isQuoted = ([, { start, end }]: [Word, TextRange]): boolean => start < quote.end && end > quote.start
  const others = [...places].filter((entry) => !isQuoted(entry)).map(([word]) => middleOf(word))
  const lines: (Word & TextRange)[] = []
  for (const [word, place] of [...places].filter(isQuoted).sort(([, a], [, b]) => a.start - b.start)) {
    const line = lines.findLast((candidate) => {
      const isSameRow = /^[^\n]*\|[^\n]*$/.test(pageText.slice(candidate.end, place.start))
      if (gapAlong(candidate, word) > (isSameRow ? Number.MAX_VALUE : WIDEST_SPACE)) return false
      const joined = around([candidate, word])
      return !others.some((other) => overlaps(joined, other) && !overlaps(candidate, other))
    })
    if (line) Object.assign(line, around([line, word]), { end: place.end })
    else lines.push({ ...word, ...place })
  }
  return [...lines, ...comments]
}

/** Punctuation that stands alone goes with the word that it touches. */
function placeSigns(words: readonly Word[], places: Map<Word, TextRange>): void {
  for (const [index, word] of words.entries()) {
    if (keyOf(word.text) !== '') continue
    const neighbour = words[index + (OPENING_SIGN.test(word.text) ? 1 : -1)]
    const place = neighbour && gapAlong(neighbour, word) < WIDEST_BEFORE_SIGN && places.get(neighbour)
    if (place) places.set(word, place)
  }
}

/** The gap between two pieces of one line, in line heights. Infinite if they are not on one line. */
function gapAlong(a: Word, b: Word): number {
  const [from, to, over, under] = a.isVertical
    ? (['top', 'bottom', 'left', 'right'] as const)
    : (['left', 'right', 'top', 'bottom'] as const)
  const [heightOfA, heightOfB] = [a[under] - a[over], b[under] - b[over]]
  const shared = Math.min(a[under], b[under]) - Math.max(a[over], b[over])
  if (a.isVertical !== b.isVertical || shared < Math.min(heightOfA, heightOfB) / 2) return Infinity
  return Math.max(b[from] - a[to], a[from] - b[to]) / Math.max(heightOfA, heightOfB)
}
