import type { Bbox } from 'tesseract.js'
import { paperOf, type Grey } from './grey'
import { removeRules, type Rules } from './rules'
import { removeShading } from './shading'
import { darkStretchesOf, heightOf, medianOf, shapesOf, widthOf } from './shapes'

/** In pixels. Anything lower is a speck, a dot or a dash. */
const LOWEST_LETTER = 5
/** How much darker than the paper its grain gets. */
const GRAIN = 12
/** On white paper, darker tones are ink. */
const INK = 200

/** Marks of a letter's size that follow each other closely on a line: some words, or the text of a cell. */
export interface Phrase extends Bbox {
  marks: number
}

/** A page as dark marks on plain paper, and what can be told of it without reading it. */
export interface CleanedPage extends Grey {
  rules: Rules
  phrases: Phrase[]
  /** The share of the page that lies in the boxes of shapes far larger than its letters. */
  drawnShare: number
}

export function cleanedPageOf(original: Grey): CleanedPage {
  const { tone } = paperOf(original)
  const isDark = tone < 128
  const paper = isDark ? 255 - tone : tone
  const image = { ...original, pixels: isDark ? original.pixels.map((value) => 255 - value) : original.pixels.slice() }
  const rules = removeRules(image, paper, removeShading(image, paper))

  // Tesseract heightens the contrast around each word, and with it the grain of the paper.
  const gain = 255 / (paper - GRAIN)
  const lighter = Uint8Array.from({ length: 256 }, (_, value) => Math.min(255, value * gain))
  const { pixels } = image
  for (let at = 0; at < pixels.length; at++) pixels[at] = lighter[pixels[at] ?? 0] ?? 0

  const shapes = shapesOf(darkStretchesOf(image, INK, 1), 0)
  const usual = medianOf(shapes.map(heightOf).filter((height) => height >= LOWEST_LETTER))
  const isDrawn = (shape: Bbox): boolean => heightOf(shape) > 4 * usual || widthOf(shape) > 12 * usual
  const drawn = shapes.filter(isDrawn).reduce((sum, shape) => sum + widthOf(shape) * heightOf(shape), 0)
  const phrases = phrasesOf(
    shapes.filter((shape) => !isDrawn(shape)),
    usual,
  )
  return { ...image, rules, phrases, drawnShare: drawn / pixels.length }
}

function phrasesOf(marks: Bbox[], usualHeight: number): Phrase[] {
  const phrases: Phrase[] = []
  let open: Phrase[] = []
  for (const mark of marks.sort((a, b) => a.x0 - b.x0)) {
    const { x0, y0, x1, y1 } = mark
    const count = heightOf(mark) >= Math.max(LOWEST_LETTER, usualHeight / 2) ? 1 : 0
    open = open.filter((phrase) => x0 - phrase.x1 < Math.max(usualHeight, Math.min(heightOf(phrase), 2 * usualHeight)))
    const phrase = open.find(
      (other) => Math.min(y1, other.y1) - Math.max(y0, other.y0) >= Math.min(heightOf(mark), heightOf(other)) / 2,
    )
    if (phrase) {
      phrase.y0 = Math.min(phrase.y0, y0)
      phrase.x1 = Math.max(phrase.x1, x1)
      phrase.y1 = Math.max(phrase.y1, y1)
      phrase.marks += count
    } else {
      const begun = { x0, y0, x1, y1, marks: count }
      phrases.push(begun)
      open.push(begun)
    }
  }
  return phrases.filter((phrase) => phrase.marks > 0)
}

/** The marks in phrases that are long enough to be several words. */
export function proseIn({ phrases }: CleanedPage): number {
  return marksIn(phrases.filter((phrase) => phrase.marks >= 12 && widthOf(phrase) > 8 * heightOf(phrase)))
}

export function marksIn(phrases: readonly Phrase[]): number {
  return phrases.reduce((sum, { marks }) => sum + marks, 0)
}
