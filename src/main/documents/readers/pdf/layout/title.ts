import { cleanLine } from '../../../clean-text'
import { isUnspaced } from '../../../join-lines'
import type { PrintedLine } from '../../../reader'
import { textOf, type HouseStyle } from './blocks'
import { isSameSize } from './geometry'
import type { Paragraph } from './paragraphs'

const JUNK: readonly RegExp[] = [
  /^microsoft (?:word|powerpoint|excel)\b/i,
  /\.(?:docx?|pdf|dvi|tex|ps|eps|indd|qx[dp]|pptx?|xlsx?|rtf|odt|txt|html?|fm|wpd|png|jpe?g|tiff?)$/i,
  /^(?:untitled|unknown|no title|title|document|presentation|powerpoint presentation|slide|layout|book|sheet|print|draft|paper|report|article|manuscript|main)\b[\s\d-]*$/i,
  /^untitled\b|\btemplate\b|^scan(?:ned)?\b|^(?:doi|pii|arxiv|https?):|^[a-z]:\\|^\/|\d\.\.\d|\uFFFD/i,
  /^\S*[_\d]\S*$/,
]
const WORD = /\p{L}{3,}/gu
const NOT_A_TITLE = /^(?:(?:\d+(?:\.\d+)*\.?|[IVX]+\.) |abstract$|introduction$|(?:table of )?contents$|references$)/i

/** The declared title if it is believable, else the largest text near the top of the first page, else null. */
export function chooseTitle(declared: string, firstPage: readonly Paragraph[], style: HouseStyle): string | null {
  const title = cleanLine(declared)
  const evident = evidentTitle(firstPage, style)
  if (!isWords(title) || JUNK.some((pattern) => pattern.test(title))) return evident
  // A file made from another one keeps that one's title, which its own first page does not bear out.
  const pageText = firstPage.map((paragraph) => textOf(paragraph, style.vocabulary).toLowerCase()).join(' ')
  const pageWords = new Set(pageText.match(WORD))
  const words = title.toLowerCase().match(WORD) ?? []
  const isPrinted =
    words.filter((word) => (isUnspaced(word) ? pageText.includes(word) : pageWords.has(word))).length >=
    words.length * 0.8
  return isPrinted && !isVariantOf(words, evident) ? title : (evident ?? title)
}

/** What follows the line in which the printed title ends. */
export function linesUnder(title: string | null, firstPage: readonly Paragraph[]): PrintedLine[] {
  const lettersOf = (text: string): string => text.toLowerCase().replace(/\P{L}/gu, '')
  const letters = lettersOf(title ?? '')
  const lines = firstPage.flatMap((paragraph) => paragraph.lines)
  const last = lines.findIndex(({ text }) => isWords(text) && letters.endsWith(lettersOf(text)))
  if (last < 0) return []
  // Names that are spaced apart have no comma between them.
  return lines
    .slice(last + 1)
    .map(({ parts, size, font }) => ({ text: parts.map(({ text }) => text).join(', '), size, font }))
}

/** A working title shares most of its words with the printed one, but not all. */
function isVariantOf(words: readonly string[], evident: string | null): boolean {
  const printed = new Set(evident?.toLowerCase().match(WORD))
  const shared = words.filter((word) => printed.has(word)).length
  return shared > words.length / 2 && shared < words.length && shared < printed.size
}

function evidentTitle(paragraphs: readonly Paragraph[], style: HouseStyle): string | null {
  const candidates = paragraphs.slice(0, 25).filter(({ first }) => !first.cells && isWords(first.text))
  const size = Math.max(...candidates.map(({ first }) => first.size))
  if (size < style.size * 1.15) return null
  const largest = candidates.filter(({ first }) => isSameSize(first.size, size))
  // A title set with wide leading falls into a paragraph a line.
  const end = largest.findIndex(({ first }, index) => {
    const step = first.baseline - (largest[index - 1]?.last.baseline ?? first.baseline)
    return step < 0 || step > size * 2
  })
  const parts = end < 0 ? largest : largest.slice(0, end)
  const text = parts.map((part) => textOf(part, style.vocabulary)).join(' ')
  // The same size further down is the size of section headings.
  if ((end >= 0 && parts[0] !== candidates[0]) || text.length > 250 || NOT_A_TITLE.test(text)) return null
  return text.replace(/ ?[*∗†‡]+$| [⁰¹²³⁴-⁹]+$/, '')
}

function isWords(text: string): boolean {
  return /\p{L}{3}|\p{Lo}{2}/u.test(text)
}
