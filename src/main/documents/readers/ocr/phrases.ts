import type { Bbox, Line, Word } from 'tesseract.js'
import type { CleanedPage, Phrase } from './cleaned-page'
import { isWriting, SURE, wordsOf } from './confidence'
import { cropped } from './grey'
import { heightOf, medianOf, widthOf } from './shapes'
import type { Tesseract } from './tesseract'

/** More phrases in doubt are the grain of a photograph. */
const MOST_READ_ALONE = 400
/** A longer phrase gives Tesseract enough to go by where it stands. */
const LONGEST_CELL = 12

/** Tesseract drops or misreads what stands alone, such as a column of single figures, so it is shown each by itself. */
export async function withPhrasesReadAlone(
  paragraphs: Line[][],
  page: CleanedPage,
  engine: Tesseract,
): Promise<Line[][]> {
  const words = wordsOf(paragraphs)
  const usual = medianOf(words.map(({ bbox }) => heightOf(bbox)))
  const wordsOn = (phrase: Phrase): Word[] => words.filter(({ bbox }) => coincide(bbox, phrase))
  const leastConfidenceOf = (some: Word[]): number => Math.min(...some.map(({ confidence }) => confidence))
  const doubtful = page.phrases.filter((phrase) => {
    if (heightOf(phrase) < usual / 2 || heightOf(phrase) > usual * 2) return false
    const own = wordsOn(phrase)
    // A mark or two are dirt, unless they stand in a row and a column.
    const isInColumn = page.phrases.some((other) => other !== phrase && other.x0 < phrase.x1 && phrase.x0 < other.x1)
    if (own.length === 0) return phrase.marks > 2 || (isInColumn && words.some(({ bbox }) => isLevel(bbox, phrase)))
    const isApart = own.every(({ bbox }) => page.phrases.every((other) => other === phrase || !coincide(bbox, other)))
    return phrase.marks <= LONGEST_CELL && leastConfidenceOf(own) < SURE && isApart
  })
  if (doubtful.length > MOST_READ_ALONE) return paragraphs

  const added: Line[][] = []
  const replaced = new Map<Word, Word[]>()
  for (const word of words) {
    const isSpeck = word.confidence < SURE / 2 && word.text.length === 1
    if (isSpeck && !page.phrases.some((phrase) => coincide(word.bbox, phrase))) replaced.set(word, [])
  }
  for (const phrase of doubtful) {
    const [line] = await readAlone(phrase, page, engine)
    if (!line || !isWriting(line)) continue
    const own = wordsOn(phrase)
    if (own.length === 0) {
      // It has too few letters to measure its type by, which is most likely that of its row.
      const { rowAttributes } = paragraphs.flat().find(({ bbox }) => isLevel(bbox, phrase)) ?? line
      added.push([{ ...line, rowAttributes }])
    } else if (leastConfidenceOf(line.words) > leastConfidenceOf(own)) {
      for (const word of own) replaced.set(word, word === own[0] ? line.words : [])
    }
  }
  const mend = (line: Line): Line => ({ ...line, words: line.words.flatMap((word) => replaced.get(word) ?? word) })
  return [...paragraphs.map((lines) => lines.map(mend)), ...added]
}

/** The line that a phrase reads as, if any, in the page's pixels. */
export async function readAlone(phrase: Phrase, page: CleanedPage, engine: Tesseract): Promise<Line[]> {
  const margin = Math.round(heightOf(phrase) / 4)
  const [left, top] = [Math.max(0, phrase.x0 - margin), Math.max(0, phrase.y0 - margin)]
  const [width, height] = [widthOf(phrase) + 2 * margin, heightOf(phrase) + 2 * margin]
  const line = await engine.readLine(cropped(page, { left, top, width, height }))
  if (!line) return []
  const moved = ({ x0, y0, x1, y1 }: Bbox): Bbox => ({ x0: x0 + left, y0: y0 + top, x1: x1 + left, y1: y1 + top })
  const words = line.words.map((word) => ({ ...word, bbox: moved(word.bbox) }))
  return [{ ...line, bbox: phrase, baseline: { ...line.baseline, ...moved(line.baseline) }, words }]
}

function isLevel(a: Bbox, b: Bbox): boolean {
  return Math.min(a.y1, b.y1) - Math.max(a.y0, b.y0) > Math.min(heightOf(a), heightOf(b)) / 2
}

function coincide(a: Bbox, b: Bbox): boolean {
  return a.x0 < b.x1 && b.x0 < a.x1 && isLevel(a, b)
}
