import type { PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs'
import { z } from 'zod'

const ARABIC_WORD = /[\u0621-\u0652]+/g
const IS_ARABIC = /^[\u0621-\u0652]+$/
/** An alef before a lam, which may be a ligature in reverse. */
const SUSPECT = /[\u0622\u0623\u0625\u0627]\u0644/

/** Numbers between glyphs only move the pen. */
const shownTextSchema = z.tuple([z.array(z.union([z.object({ unicode: z.string() }), z.number()]))])

type Mender = (text: string) => string

/** pdf.js turns right-to-left text round by letters, and so reverses the two that a lam-alef glyph stands for. */
export async function lamAlefMenderOf(page: PDFPageProxy, text: string): Promise<Mender> {
  return lamAlefMenderFor(SUSPECT.test(text) ? await glyphsOf(page) : [])
}

/** Learns the right spellings from a page's glyphs, in the order of drawing: left to right. */
export function lamAlefMenderFor(glyphs: readonly string[]): Mender {
  const words: string[][] = [[]]
  for (const glyph of glyphs) {
    if (IS_ARABIC.test(glyph)) words.at(-1)?.unshift(glyph)
    else words.push([])
  }
  const drawn = new Set(words.map((word) => word.join('')))
  const spellings = new Map(
    words.map((word) => [word.map((glyph) => Array.from(glyph).toReversed().join('')).join(''), word.join('')]),
  )
  // A spelling that the page really has may be the word that was meant.
  return (text) => text.replace(ARABIC_WORD, (word) => (drawn.has(word) ? word : (spellings.get(word) ?? word)))
}

async function glyphsOf(page: PDFPageProxy): Promise<string[]> {
  const { OPS } = await import('pdfjs-dist/legacy/build/pdf.mjs')
  const { fnArray, argsArray } = await page.getOperatorList()
  return fnArray
    .flatMap((operator, index) =>
      operator === OPS.showText ? (shownTextSchema.safeParse(argsArray[index]).data?.[0] ?? []) : [],
    )
    .flatMap((glyph) => (typeof glyph === 'number' ? [] : glyph.unicode.normalize('NFKC')))
}
