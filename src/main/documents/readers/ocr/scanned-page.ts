import type { Bbox, Line, Word } from 'tesseract.js'
import { roundBox, turnBox } from '@shared/document/boxes'
import type { Box, Scan } from '@shared/document/snapshot'
import { layersOf, type Layer } from '../pdf/layout/layers'
import { isFigure } from '../pdf/layout/lines'
import type { Run } from '../pdf/runs'
import type { Recognition } from './recogniser'

/** Layout thinks in points, so every scan is taken to be as tall as a sheet of paper. */
const SHEET_HEIGHT = 792
/** In ems. Boxes hug the ink, so the gaps between them are wider than the spaces in a PDF. */
const WIDEST_WORD_SPACE = 1.4

/** What Tesseract makes of one. */
const BULLET = /^[®¢*«°e]$/

/** Recognised text in the form of a PDF's text layer, and where its words are on the page as shown. */
export function scannedPageOf(recognition: Recognition, page: number): { layers: Layer[]; scan: Scan } {
  const { paragraphs, width, height } = recognition
  const scale = SHEET_HEIGHT / height
  const lines = paragraphs.flat()
  const slope = medianOf(lines, ({ baseline: { x0, y0, x1, y1 } }) => (y1 - y0) / Math.max(1, x1 - x0))
  const usualSize = medianOf(lines, sizeOf)
  const runs = paragraphs.flatMap((paragraph) => {
    const paragraphSize = snapped(medianOf(paragraph, sizeOf), usualSize)
    return paragraph.flatMap((line) => {
      const size = snapped(sizeOf(line), paragraphSize)
      const { x0, y0, x1, y1 } = line.baseline
      // The page is straightened, so that a crooked scan's columns and rows line up.
      const y = (y0 + y1) / 2 - slope * ((x0 + x1) / 2 - width / 2)
      return phrasesOf(line.words, size).map(({ text, left, right }): Run => ({
        text,
        font: 'recognised',
        size: Math.max(0.1, Math.round(size * scale * 10) / 10),
        x: (left + slope * (y - height / 2)) * scale,
        y: y * scale,
        length: (right - left) * scale,
        degrees: 0,
      }))
    })
  })
  const words = lines.flatMap((line) => line.words.map(({ text, bbox }) => ({ text, box: boxOf(bbox, recognition) })))
  const layers = layersOf(runs, { width: width * scale, height: SHEET_HEIGHT })
  return { layers: layers.map((layer) => ({ ...layer, turns: 4 - recognition.turn })), scan: { page, words } }
}

function sizeOf({ rowAttributes, bbox }: Line): number {
  return Math.max(1, rowAttributes.rowHeight || bbox.y1 - bbox.y0)
}

/** The measured size of one type varies from line to line. */
function snapped(size: number, usual: number): number {
  return Math.abs(size - usual) < usual * 0.2 ? usual : size
}

/** The value of the middle word. */
function medianOf(lines: readonly Line[], valueOf: (line: Line) => number): number {
  const values = lines.flatMap((line) => line.words.map(() => valueOf(line))).sort((a, b) => a - b)
  return values[Math.floor(values.length / 2)] ?? 0
}

/** The words of a line, parted only at gaps as wide as those between cells. A table's rules read as bars. */
function phrasesOf(words: readonly Word[], size: number): { text: string; left: number; right: number }[] {
  const phrases: ReturnType<typeof phrasesOf> = []
  for (const { text, bbox } of words) {
    const open = phrases.at(-1)
    if (text === '|') continue
    const isBullet = !open && BULLET.test(text)
    const isBetweenFigures = open && /\d%?$/.test(open.text) && isFigure(text)
    if (open && bbox.x0 - open.right < size * (isBetweenFigures ? WIDEST_WORD_SPACE / 2 : WIDEST_WORD_SPACE)) {
      open.text += ` ${text}`
      open.right = bbox.x1
    } else phrases.push({ text: isBullet ? '•' : text, left: bbox.x0, right: bbox.x1 })
  }
  return phrases
}

function boxOf({ x0, y0, x1, y1 }: Bbox, { width, height, turn }: Recognition): Box {
  return roundBox(turnBox([x0 / width, y0 / height, (x1 - x0) / width, (y1 - y0) / height], 4 - turn))
}
