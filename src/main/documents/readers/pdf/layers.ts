import type { PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs'
import { cleanText } from '../../clean-text'
import { isUnspaced } from '../../join-lines'
import { lamAlefMenderOf } from './lam-alef'
import { splitAtLeaders } from './leaders'
import { fragmentsOf } from './fragments'
import { bandsOf, shareOf, type Band, type Span } from './geometry'

/** The text of a page that runs in one direction. */
export interface Layer {
  bands: Band[]
  /** The page's edges, in the frame of the bands. */
  top: number
  bottom: number
  /** Slanted text is a watermark or a stamp. */
  isSlanted: boolean
}

/** A piece of text as drawn, on the page as shown, with y downwards. */
interface Run extends Pick<Span, 'text' | 'size' | 'font'> {
  x: number
  y: number
  length: number
  /** Clockwise from rightwards. */
  degrees: number
}

/** A crooked scan's lines stay within this of a right angle. */
const SKEW_DEGREES = 8
/** pdf.js puts a space between letters that are set wide. */
const LETTER_SPACED = /(?<!\S)(?:[A-Za-z] ){4,}[A-Za-z](?![^\s.,:;])/g

/** The layers of a page, the one with the most text first. None if it has no legible text. */
export async function layersOf(page: PDFPageProxy): Promise<Layer[]> {
  const { transform, width, height } = page.getViewport({ scale: 1 })
  const runs = turnStackedCharacters(await runsOf(page, transform))
  const text = runs.map((run) => run.text).join('')
  // A font with no map to Unicode yields control and private codes.
  if (text.replace(/[\p{Cc}\p{Co}\uFFFD]/gu, '').length <= text.length * 0.6) return []
  const mend = await lamAlefMenderOf(page, text)
  const lengthOf = (group: Run[]): number => group.reduce((sum, run) => sum + run.text.length, 0)
  return [...Map.groupBy(runs, directionOf)]
    .sort(([, a], [, b]) => lengthOf(b) - lengthOf(a))
    .map(([degrees, group]) => {
      const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)]
      const spans = group.flatMap(({ text: raw, size, font, x, y, length }): Span[] => {
        const left = x * cos + y * sin
        const span = { text: legible(mend(raw)), size, font, left, right: left + length, baseline: y * cos - x * sin }
        return splitAtLeaders(span).filter(({ text }) => text.trim() !== '')
      })
      const corners = [0, -width * sin, height * cos, height * cos - width * sin]
      const bands = bandsOf(fragmentsOf(spans))
      return { bands, top: Math.min(...corners), bottom: Math.max(...corners), isSlanted: degrees % 90 !== 0 }
    })
}

async function runsOf(page: PDFPageProxy, view: number[]): Promise<Run[]> {
  const { items, styles } = await page.getTextContent()
  const [va = 1, vb = 0, vc = 0, vd = 1, ve = 0, vf = 0] = view
  const unit = Math.hypot(va, vb)
  return items.flatMap((item): Run[] => {
    if (!('str' in item) || item.str.trim() === '') return []
    const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: number[] = item.transform
    const isVertical = styles[item.fontName]?.vertical === true
    const [dx, dy] = isVertical ? [-c, -d] : [a, b]
    const run = {
      text: item.str,
      font: item.fontName,
      // The height across the baseline, which a slant for italics does not change.
      size: Math.round((10 * unit * Math.abs(a * d - b * c)) / Math.hypot(dx, dy)) / 10,
      x: va * e + vc * f + ve,
      y: vb * e + vd * f + vf,
      length: unit * (isVertical ? item.height : item.width),
      degrees: (Math.atan2(vb * dx + vd * dy, va * dx + vc * dy) * 180) / Math.PI,
    }
    return run.size > 0 && Number.isFinite(run.x + run.y + run.length + run.size) ? [run] : []
  })
}

/** Symbol fonts put their bullets in the private range. A closing soft hyphen shows that a word goes on. */
function legible(drawn: string): string {
  const text = drawn.replace(LETTER_SPACED, (word) =>
    /[aeiou]/i.test(word) && !/a b c/i.test(word) ? word.replaceAll(' ', '') : word,
  )
  if (!/[^ -~]/.test(text)) return text
  return cleanText(
    mendArabic(text)
      .replace(/^[\uF000-\uF0FF](?= |$)/, '•')
      .replace(/\u00AD$/, '-'),
  ).replace(/[\p{Co}\n]/gu, '')
}

/** Where the glyphs did not tell, a reversed lam-alef still shows for certain after the article's alef. */
function mendArabic(text: string): string {
  return text.replace(/\u0627([\u0622\u0623\u0625\u0627])\u0644/g, '\u0627\u0644$1')
}

function directionOf({ degrees }: Run): number {
  const square = Math.round(degrees / 90) * 90
  return ((Math.abs(degrees - square) <= SKEW_DEGREES ? square : Math.round(degrees)) + 360) % 360
}

/** Some programs set vertical text as upright characters, each placed under the last. */
function turnStackedCharacters(runs: Run[]): Run[] {
  const stacked = shareOf([...runs.entries()], ([index, run]) => {
    const next = runs[index + 1]
    if (!next || run.text.length > 1 || directionOf(run) !== 0 || !isUnspaced(run.text)) return false
    return Math.abs(next.x - run.x) < run.size / 4 && Math.abs(next.y - run.y - run.size) < run.size / 4
  })
  if (stacked < 0.5) return runs
  return runs.map((run) =>
    run.text.length === 1 && directionOf(run) === 0 ? { ...run, degrees: 90, length: run.size } : run,
  )
}
