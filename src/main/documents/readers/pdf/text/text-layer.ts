import { listOfRanges } from '@shared/format/words'
import type { HiddenContent } from '../../../hidden'
import type { DraftBlock } from '../../../reader'
import type { Drawing } from '../drawing'
import type { Page } from '../pdfium'
import { UNKNOWN } from '../fonts/signs'
import { glyphsOf, textOfGlyphs, type Glyph } from '../glyphs'
import { shareOf } from '../layout/geometry'
import { markStruck } from './struck'

/** How many of a page's glyphs, and at least how many of their words, are judged for being garbled. */
const SAMPLE = 600
const FEWEST_WORDS = 30
const VOWELS = new Set('aeiou')
/** In points: how far a shadow or a halo lies from its letter. */
const SHADOW = 2
/** Fewer letters may stand twice on a page by chance. */
const SHORTEST_REPEAT = 20
/** As a share of the page's width or height. */
const MARGIN = 0.1

/** Why the text of a page may not be what the page shows. */
export type Doubt = 'garbled' | 'recognised-elsewhere'

export interface TextLayer {
  printed: Glyph[]
  /** The page's straight lines, less those that strike words out. */
  lines: Drawing['lines']
  doubt: Doubt | undefined
}

/** The glyphs that are to be read. Those that nobody can see are reported to `hidden`. */
export function shownTextOf(page: Page, drawing: Drawing, hidden: HiddenContent): TextLayer {
  const all = glyphsOf(page, drawing)
  const seen = all.some(({ isHidden }) => isHidden) ? all.filter(({ isHidden }) => !isHidden) : all
  const isInMargin = ({ x, y }: Glyph): boolean =>
    Math.max(Math.abs(x / page.width - 0.5), Math.abs(y / page.height - 0.5)) > 0.5 - MARGIN
  // Printers' notes stand unseen in the margin of every page, and are no part of the work.
  const isAside = (): boolean => all.every((glyph) => !glyph.isHidden || isInMargin(glyph))
  const glyphs = seen.length === all.length || hidden.leavesOutText(hiddenTextOf(all, seen), isAside()) ? seen : all
  return { printed: glyphs, lines: markStruck(page, glyphs, drawing), doubt: doubtAbout(glyphs, drawing) }
}

/** A copy hides nothing: a word behind the same word, as its shadow, or a line that the page shows elsewhere. */
function hiddenTextOf(all: readonly Glyph[], seen: readonly Glyph[]): string {
  const byText = Map.groupBy(seen, ({ text }) => text)
  const words: Glyph[][] = []
  for (const [index, glyph] of all.entries()) {
    if (!glyph.isHidden) continue
    if (glyph.space !== 'none' || !all[index - 1]?.isHidden) words.push([])
    words.at(-1)?.push(glyph)
  }
  const isShadow = ({ text, x, y }: Glyph): boolean =>
    byText.get(text)?.some((other) => Math.abs(other.x - x) < SHADOW && Math.abs(other.y - y) < SHADOW) ?? false
  const lettersOf = (glyphs: readonly Glyph[]): string => glyphs.map(({ text }) => text).join('')
  const shown = lettersOf(seen)
  const isRepeat = (letters: string): boolean => letters.length >= SHORTEST_REPEAT && shown.includes(letters)
  return [...Map.groupBy(words, ([first]) => first?.y).values()]
    .flatMap((line) => (isRepeat(lettersOf(line.flat())) ? [] : line))
    .flatMap((word) => (word.every(isShadow) ? [] : textOfGlyphs(word)))
    .join(' ')
}

function doubtAbout(glyphs: readonly Glyph[], { imageShare }: Drawing): Doubt | undefined {
  if (imageShare > 0.5 && shareOf(glyphs, ({ style }) => !style.isPainted) > 0.8) return 'recognised-elsewhere'
  return isMisspelt(glyphs) ? 'garbled' : undefined
}

/** A font that maps its glyphs to the wrong letters spells words that no language has: with no vowel, or a letter thrice. */
function isMisspelt(glyphs: readonly Glyph[]): boolean {
  const start = Math.max(0, (glyphs.length - SAMPLE) / 2)
  const sample = glyphs.slice(start, start + SAMPLE)
  // Nearly every page is settled by its vowels, without building its words.
  if (shareOf(sample, ({ text }) => VOWELS.has(text)) > 0.25) return false
  const words = [...new Set(textOfGlyphs(sample).match(/[A-Za-zÀ-ž\u0400-\u063F\u0641-\u064A]{4,}/g))]
  if (words.length < FEWEST_WORDS) return false
  return (
    shareOf(words, (word) => /^[b-df-hj-np-tv-xz]+$/i.test(word)) > 0.3 ||
    shareOf(words, (word) => /([^A-Zixw])\1\1/.test(word)) > 0.1
  )
}

export function warningsAbout(pages: readonly { doubt?: Doubt }[], blocks: readonly DraftBlock[]): string[] {
  const about = (numbers: number[], sentence: (pages: string) => string): string[] =>
    numbers.length === 0 ? [] : [sentence(`page${numbers.length > 1 ? 's' : ''} ${listOfRanges(numbers)}`)]
  const doubted = (why: Doubt): number[] => pages.flatMap(({ doubt }, index) => (doubt === why ? index + 1 : []))
  const withGaps = new Set(blocks.flatMap(({ text, page }) => (page && text.includes(UNKNOWN) ? page : [])))
  return [
    ...about(
      doubted('garbled'),
      (named) =>
        `The text layer of ${named} looks garbled. Check its words against the page, or export the file again.`,
    ),
    ...about(
      [...withGaps],
      (named) => `Some characters on ${named} could not be identified, and are marked ${UNKNOWN}.`,
    ),
    ...about(
      doubted('recognised-elsewhere'),
      (named) => `The text of ${named} comes from a scanner’s text recognition (OCR), which can misread.`,
    ),
  ]
}
