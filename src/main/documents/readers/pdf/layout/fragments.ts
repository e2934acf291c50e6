import { isUnspaced } from '../../../join-lines'
import { dominant, isRightToLeft, type Fragment, type Span } from './geometry'

/** In ems. A wider gap may be a gutter or the edge of a cell. */
const WIDEST_WORD_SPACE = 0.7
const NARROWEST_WORD_SPACE = 0.13

/** How many earlier spans with the same text are compared with a span. */
const MOST_ALIKE = 100
/** In points, and on one page. */
const SMALLEST_INITIAL = 14
const MOST_INITIALS = 50

const PLAIN = '0123456789-−–+,'
const RAISED = '⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁺˒'
/** What a raised number is a power of, rather than a note on. */
const BASE_OF_POWER = /(?:(?<![\d.,])(?:10|\d)|(?<!\p{L})(?:\p{L}|[ckmµμnd]m|ft|kg|ha|mol|m[lL]|min|yr))$/u

interface Chain extends Pick<Span, 'left' | 'right' | 'baseline' | 'size'> {
  spans: Span[]
}

/** Joins spans, given in the order of drawing, that follow each other closely on a line. */
export function fragmentsOf(drawn: readonly Span[]): Fragment[] {
  const chains: Chain[] = []
  const seen = new Map<string, Span[]>()
  for (const span of withDropCapsLowered(drawn)) {
    const chain = chains.at(-1)
    // Bold and shadows are often faked by drawing the text twice.
    const alike = seen.get(span.text) ?? []
    if (alike.some((other) => isOverprint(span, other))) continue
    if (alike.push(span) > MOST_ALIKE) alike.shift()
    seen.set(span.text, alike)
    if (chain && continues(chain, span)) {
      chain.spans.push(span)
      chain.left = Math.min(chain.left, span.left)
      chain.right = Math.max(chain.right, span.right)
      if (span.size >= chain.size * 0.9) Object.assign(chain, { baseline: span.baseline, size: span.size })
    } else chains.push({ ...span, spans: [span] })
  }
  return chains.map(({ spans, left, right }, order) => {
    const size = mainSizeOf(spans)
    const baseline = spans.find((span) => span.size === size)?.baseline ?? 0
    const font = dominant(spans, (span) => span.font) ?? ''
    const isOneFont = spans.every((span) => span.font === font || !/\p{L}{2}/u.test(span.text))
    return { text: textOf(spans, baseline, size), left, right, baseline, size, font, isOneFont, order }
  })
}

/** Small capitals and indices are smaller than the type that they belong to. */
function mainSizeOf(spans: readonly Span[]): number {
  const largest = spans.reduce((size, span) => Math.max(size, span.size), 0)
  if (spans.every(({ size }) => size === largest)) return largest
  const usual = dominant(spans, (span) => span.size) ?? largest
  return usual > largest * 0.6 && !spans.some((span) => span.size === usual && /\p{Ll}{3}|\p{Lo}/u.test(span.text))
    ? largest
    : usual
}

/** Makes a large initial part of the line that it opens, whenever it was drawn. */
function withDropCapsLowered(drawn: readonly Span[]): readonly Span[] {
  let spans = drawn
  const initials = drawn.filter(({ text, size }) => size > SMALLEST_INITIAL && /^["“‘«]?\p{Lu}['’]?$/u.test(text))
  for (const initial of initials.slice(0, MOST_INITIALS)) {
    const [line] = spans.filter((span) => isBeside(span, initial)).sort((a, b) => a.baseline - b.baseline)
    // A letter that heads part of an index stands beside whole words.
    if (!line || (!line.followsSpace && /^\p{Lu}\p{Ll}/u.test(line.text))) continue
    const lowered = { ...line, text: initial.text, left: initial.left, right: line.left, followsSpace: false }
    spans = spans.flatMap((span) => (span === initial ? [] : span === line ? [lowered, line] : span))
  }
  return spans
}

function isBeside({ text, left, baseline, size }: Span, initial: Span): boolean {
  const rise = initial.baseline - baseline
  return (
    initial.size > size * 1.8 &&
    rise > -size / 2 &&
    rise < initial.size - size / 2 &&
    Math.abs(left - initial.right) < size &&
    /^\p{L}/u.test(text)
  )
}

function isOverprint(span: Span, other: Span): boolean {
  return Math.abs(other.left - span.left) + Math.abs(other.baseline - span.baseline) < span.size / 8
}

function continues(chain: Chain, span: Span): boolean {
  const size = Math.max(chain.size, span.size)
  if (Math.abs(span.baseline - chain.baseline) > size * 0.55) return false
  const gap = Math.max(span.left - chain.right, chain.left - span.right)
  // A cell's text that overflows into the next cell is still another cell.
  const overflows = gap < -size && span.text.length > 3 && span.size >= chain.size
  return gap < size * WIDEST_WORD_SPACE && !overflows
}

function textOf(drawn: readonly Span[], baseline: number, size: number): string {
  const isReversed = isRightToLeft(drawn.map((span) => span.text).join(''))
  const isDrawnBackwards = (drawn.at(-1)?.right ?? 0) <= (drawn[0]?.left ?? 0) + 1
  const spans = isReversed ? inReadingOrder(drawn) : isDrawnBackwards ? drawn.toSorted(byLeft) : drawn
  let text = ''
  let wasRaised = false
  for (const [index, span] of spans.entries()) {
    const previous = spans[index - 1]
    const gap = previous ? Math.max(span.left - previous.right, previous.left - span.right) : 0
    const isRaised =
      span.size < size * 0.87 && baseline - span.baseline > size * 0.15 && /^[-−–+\d, ]+$/.test(span.text)
    // In this order, since reading the end of a string that is being built makes a copy of it.
    const isTight = index > 0 && isUnspaced(span.text.charAt(0)) && isUnspaced(text.slice(-1))
    const needsSpace =
      gap > size * (isTight ? 0.5 : NARROWEST_WORD_SPACE) ||
      (span.followsSpace === true && !isReversed && !isTight && gap > -size / 10) ||
      (isRaised && !wasRaised && isNoteOn(text.slice(-8))) ||
      (wasRaised && !isRaised && /^(?:\p{L}\p{Ll}|\p{Lu}{3})/u.test(span.text))
    const piece = isRaised ? span.text.replace(/./g, (character) => RAISED.charAt(PLAIN.indexOf(character))) : span.text
    text += needsSpace && !(isRaised && wasRaised) ? ` ${piece}` : piece
    wasRaised = isRaised
  }
  // Plain ASCII with single spaces is nearly all text, and needs none of the rest.
  if (!/[^ -~]| {2}/.test(text)) return text.trim()
  return text
    .replace(/(?<=[A-Za-z])(?=[\u0621-\u064A])/g, ' ')
    .replace(/ (?= |[\u064B-\u0652])/g, '')
    .trim()
    .normalize('NFC')
}

/** A note's number is set apart, so that it never reads as part of the word or figure before it. */
function isNoteOn(before: string): boolean {
  return /[\p{L}\d]$|\d[.,]$/u.test(before) && !BASE_OF_POWER.test(before)
}

/** Right to left, except within stretches of Latin words and numbers. */
function inReadingOrder(spans: readonly Span[]): Span[] {
  const stretches: Span[][] = []
  let isInLatin = false
  for (const span of spans.toSorted(byLeft)) {
    const isLatin = /[A-Za-z\d]/.test(span.text) && !/[\u0590-\u08FF]/.test(span.text)
    if (isLatin && isInLatin) stretches.at(-1)?.push(span)
    else stretches.push([span])
    isInLatin = isLatin
  }
  return stretches.reverse().flat()
}

function byLeft(a: Span, b: Span): number {
  return a.left + a.right - b.left - b.right
}
