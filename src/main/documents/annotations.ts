import type { Annotation, Box, Scan, Snapshot, TextRange } from '@shared/document/snapshot'
import { splitBefore } from '@shared/lists'
import { align, keyOf, lettersOf } from './viewing/align'
import { wordsOfScan } from './viewing/words'

/** How much of a word, or of a smaller rectangle, the two must share. */
const LEAST_OVERLAP = 0.4
/** In characters. Words that lie further apart in the text have had something moved between them. */
const WIDEST_GAP = 200
const LETTER = { width: 612, height: 792 }

/** An annotation as a file or another program gives it: by rectangles on a page, by the words that it quotes, or both. */
export interface UnplacedAnnotation extends Omit<Annotation, 'start' | 'end'> {
  quote?: string
}

/**
 * Gives each annotation its range of the text: the words under its rectangles, or else its quote, or else the empty
 * range at the nearest word. `words` are those of the pages with rectangles, as the viewer's `locate` gives them.
 */
export function placeAnnotations(
  { text, pages }: Pick<Snapshot, 'text' | 'pages'>,
  annotations: readonly UnplacedAnnotation[],
  words: readonly Scan[],
): Annotation[] {
  return [...Map.groupBy(annotations, ({ page }) => page)].flatMap(([page, onPage]) => {
    const { start: offset, end } = pages.find((range) => range.page === page) ?? { start: 0, end: text.length }
    const own = text.slice(offset, end)
    const placed = placeWords(
      words.find((scan) => scan.page === page),
      own,
    )
    const { letters, offsets } = lettersOf(own)
    const quoted = new Set<number>()

    /** Two annotations with the same words take an occurrence each. */
    function rangeOfQuote(key: string): TextRange | undefined {
      const first = key === '' ? -1 : letters.indexOf(key)
      let at = first
      while (quoted.has(at)) at = letters.indexOf(key, at + 1)
      if (first < 0) return undefined
      quoted.add((at = Math.max(at, first)))
      return { start: offsets[at] ?? 0, end: (offsets[at + key.length - 1] ?? 0) + 1 }
    }

    return onPage.map(({ quote = '', ...annotation }) => {
      const { kind, boxes } = annotation
      // A note's rectangle is only its icon.
      const covered = kind === 'note' ? [] : placed.filter((word) => boxes.some((box) => covers(box, word.box)))
      const found = longestStretchOf(covered) ?? rangeOfQuote(keyOf(quote))
      const range = found ? withSigns(own, found) : nearestTo(boxes[0], placed)
      return { ...annotation, page: page ?? pageAt(pages, range), start: offset + range.start, end: offset + range.end }
    })
  })
}

interface PlacedWord extends TextRange {
  box: Box
}

/** In the order of the text. */
function placeWords(scan: Scan | undefined, text: string): PlacedWord[] {
  if (!scan) return []
  const words = wordsOfScan(scan, LETTER)
  const places = align(words, text)
  return words
    .flatMap((word, index) => {
      const [place, box] = [places.get(word), scan.words[index]?.box]
      return place && box ? { ...place, box } : []
    })
    .sort((a, b) => a.start - b.start)
}

function covers(a: Box, b: Box): boolean {
  const shared = (from: 0 | 1, size: 2 | 3): number =>
    (Math.min(a[from] + a[size], b[from] + b[size]) - Math.max(a[from], b[from])) / Math.min(a[size], b[size])
  return Math.min(shared(0, 2), shared(1, 3)) > LEAST_OVERLAP
}

function longestStretchOf(words: readonly TextRange[]): TextRange | undefined {
  return splitBefore(words, ({ start }, before) => start - before.at(-1)!.end > WIDEST_GAP)
    .map((stretch) => ({ start: stretch[0].start, end: stretch.at(-1)!.end }))
    .sort((a, b) => b.end - b.start - (a.end - a.start))[0]
}

/** Words are matched by their letters and digits, which leaves out a minus, a bracket or a full stop. */
function withSigns(text: string, { start, end }: TextRange): TextRange {
  const before = /[\p{Ps}\p{Pi}\p{Sc}−+-]*$/u.exec(text.slice(Math.max(0, start - 4), start))?.[0] ?? ''
  const after = /^[\p{Pe}\p{Pf}\p{Po}\p{M}]*/u.exec(text.slice(end, end + 4))?.[0] ?? ''
  return { start: start - before.length, end: end + after.length }
}

function nearestTo([x, y]: Box = [0, 0, 0, 0], words: readonly PlacedWord[]): TextRange {
  const distanceOf = ({ box }: PlacedWord): number => Math.hypot(box[0] - x, box[1] - y)
  const start = words.toSorted((a, b) => distanceOf(a) - distanceOf(b))[0]?.start ?? 0
  return { start, end: start }
}

function pageAt(pages: Snapshot['pages'], { start }: TextRange): number | null {
  return pages.find(({ end }) => end > start)?.page ?? null
}
