import { cleanLine } from '../clean-text'
import { isUnspaced, WIDEST_WRAP } from '../join-lines'
import { type MarkedBlock, unmarked } from './marks'
import { ENTRY_NUMBER, isListHeading } from './sections'

const BULLET = /^[•◦▪‣∙●○] ?/
const HAS_ENDED = /[.!?:。！？][”’"')\]」]?(?: ?\[[\d, –-]+\]|[⁰¹²³⁴-⁹])*$|(?:https?:\/\/|\b10\.\d{4,9}\/)\S+$/
const CITED_SENTENCE = /\.[”"]? ?(?:\[[\d, –-]+\]|[⁰¹²³⁴-⁹˒])+$/
/** "Roe, J." or "Roe J,", as an entry of a reference list opens. */
const OPENS_WITH_AUTHOR = /^\p{Lu}[\p{L}’' -]{1,40}(?:, \p{Lu}\.| \p{Lu}{1,3}[,.] |\.? \((?:\d{4}|n\.d))/u
const LONGEST_HEADING = 70

/** Pasted text has lost its blank lines and its markup. This finds its paragraphs, headings and items again. */
export function withLinesApart(blocks: MarkedBlock[]): MarkedBlock[] {
  return blocks
    .filter(({ kind }) => kind !== 'furniture')
    .flatMap((block) => (block.kind === 'paragraph' && block.note === undefined ? linesOf(block) : block))
    .map((block) => (block.kind === 'code' ? block : tidied(block)))
    .filter(({ text }) => text !== '')
}

function tidied(block: MarkedBlock): MarkedBlock {
  const text = cleanLine(block.text)
  // A PDF's quotation in large type looks like a heading.
  if (block.kind === 'heading' && CITED_SENTENCE.test(unmarked(text))) return { ...block, kind: 'paragraph', text }
  const isBulleted = block.kind !== 'heading' && BULLET.test(text)
  return isBulleted ? { ...block, text: text.replace(BULLET, ''), isItem: true } : { ...block, text }
}

function linesOf(block: MarkedBlock): MarkedBlock[] {
  const lines = block.text.split('\n').map((marked) => ({ marked, text: unmarked(marked).trim() }))
  const isUnwrapped = lines.some(({ text }) => text.length > WIDEST_WRAP)
  const blocks: MarkedBlock[] = []
  for (const [index, { marked, text }] of lines.entries()) {
    const [last, previous, next] = [blocks.at(-1), lines[index - 1]?.text ?? '', lines[index + 1]?.text ?? '']
    const mayOpen = !last || last.kind === 'heading' || HAS_ENDED.test(previous)
    const isTitleLike = text.length < LONGEST_HEADING && /^\p{Lu}[^:]*[\p{L}\d?]$/u.test(text) && /^\p{Lu}/u.test(next)
    if (!block.isItem && mayOpen && isUnwrapped && isTitleLike && !HAS_ENDED.test(text.replace(/\?$/, '')))
      blocks.push({ kind: 'heading', text: marked })
    else if (!last) blocks.push({ ...block, text: marked })
    else if (last.kind === 'heading' || startsAnew(previous, text, isUnwrapped))
      blocks.push({ kind: 'paragraph', text: marked })
    else last.text += isUnspaced(previous.slice(-1)) && isUnspaced(text.charAt(0)) ? marked : ` ${marked}`
  }
  return blocks
}

function startsAnew(previous: string, line: string, isUnwrapped: boolean): boolean {
  if (
    isListHeading(previous) ||
    isListHeading(line) ||
    BULLET.test(line) ||
    (line.startsWith('— ') && HAS_ENDED.test(previous))
  )
    return true
  if (ENTRY_NUMBER.test(line)) return HAS_ENDED.test(previous) || ENTRY_NUMBER.test(previous)
  if (/^https?:\/\/\S+$/.test(line)) return /https?:\/\//.test(previous)
  return HAS_ENDED.test(previous) && (isUnwrapped || OPENS_WITH_AUTHOR.test(line))
}
