import { cellsOf } from '@shared/document/cells'
import type { TextBlock, TextRange } from '@shared/document/snapshot'
import { BULLET } from '../assemble'
import { isUnspaced, WIDEST_WRAP } from '../join-lines'
import type { Document } from '../types'
import { append, inlineOf, plain, slice, type Inline } from './inline'
import { ENTRY_NUMBER, isListHeading, type CitingBlock } from './sections'

const HAS_ENDED = /[.!?:。！？][”’"')\]」]?(?: ?\[[\d, –-]+\]|[⁰¹²³⁴-⁹])*$|(?:https?:\/\/|\b10\.\d{4,9}\/)\S+$/
const CITED_SENTENCE = /\.[”"]? ?(?:\[[\d, –-]+\]|[⁰¹²³⁴-⁹˒])+$/
/** "Roe, J." or "Roe J,", as an entry of a reference list opens. */
const OPENS_WITH_AUTHOR = /^\p{Lu}[\p{L}’' -]{1,40}(?:, \p{Lu}\.| \p{Lu}{1,3}[,.] |\.? \((?:\d{4}|n\.d))/u
const LONGEST_HEADING = 70

/** A document's blocks as its writer meant them, without furniture and comments. */
export function citingBlocksOf(document: Document): CitingBlock[] {
  return shownBlocksOf(document)
    .flatMap((block) => (block.text.includes('\n') && block.kind !== 'code' ? linesOf(block) : block))
    .map(tidied)
    .filter(({ text }) => text !== '')
}

function shownBlocksOf({ text, blocks, spans, tables }: Document): CitingBlock[] {
  const headers = new Map(tables.map((table) => [table.start, table.header]))
  const whole: TextBlock[] = []
  for (const block of blocks) whole.push(block.continues ? { ...(whole.pop() ?? block), end: block.end } : block)
  let next = 0
  return whole.flatMap((block): CitingBlock[] => {
    const first = next
    while ((spans[next]?.start ?? Infinity) <= block.end) next++
    const { kind, note, level } = block
    const hasLines = note === undefined && (isProse(block) || kind === 'reference')
    const own = spans.slice(first, next).filter((span) => hasLines || span.kind !== 'break')
    if (kind === 'furniture' || own.some((span) => span.kind === 'comment')) return []
    const read = (range: TextRange): Inline => inlineOf(text, range, own)
    const shown = { ...read(block), kind: isProse(block) ? ('paragraph' as const) : kind, note, level }
    if (kind === 'row')
      return [
        {
          ...shown,
          cells: cellsOf(block).flatMap((cell) => [
            read(cell),
            ...Array.from({ length: cell.span - 1 }, () => plain('')),
          ]),
        },
      ]
    if (kind !== 'header-row') return [{ ...shown, isItem: kind === 'item' && !BULLET.test(shown.text) }]
    // The first tier of a header stands for all of them.
    const tiers = headers.get(block.start)
    const labels = tiers?.[0]?.map((_, column) => [...new Set(tiers.map((tier) => tier[column]))].join(' '))
    return labels ? [{ ...shown, cells: labels.map(plain) }] : []
  })
}

function isProse({ kind }: TextBlock): boolean {
  return kind === 'paragraph' || kind === 'item' || kind === 'note' || kind === 'figure'
}

function tidied(block: CitingBlock): CitingBlock {
  // A PDF's quotation in large type looks like a heading.
  if (block.kind === 'heading') return CITED_SENTENCE.test(block.text) ? { ...block, kind: 'paragraph' } : block
  const bullet = block.kind === 'code' ? '' : (BULLET.exec(block.text)?.[0] ?? '')
  return { ...block, ...slice(block, bullet.length), isItem: block.isItem || bullet !== '' }
}

/** Pasted text has lost its blank lines and its markup. This finds its paragraphs, headings and items again. */
function linesOf(block: CitingBlock): CitingBlock[] {
  const lines = [...block.text.matchAll(/.+/g)].map(({ 0: line, index }) => slice(block, index, index + line.length))
  const isUnwrapped = lines.some(({ text }) => text.length > WIDEST_WRAP)
  const blocks: CitingBlock[] = []
  for (const [index, line] of lines.entries()) {
    const { text } = line
    const [last, previous, next] = [blocks.at(-1), lines[index - 1]?.text ?? '', lines[index + 1]?.text ?? '']
    const mayOpen = !last || last.kind === 'heading' || HAS_ENDED.test(previous)
    const isTitleLike = text.length < LONGEST_HEADING && /^\p{Lu}[^:]*[\p{L}\d?]$/u.test(text) && /^\p{Lu}/u.test(next)
    if (!block.isItem && mayOpen && isUnwrapped && isTitleLike && !HAS_ENDED.test(text.replace(/\?$/, '')))
      blocks.push({ kind: 'heading', ...line })
    else if (!last) blocks.push({ ...block, ...line })
    else if (last.kind === 'heading' || startsAnew(previous, text, isUnwrapped))
      blocks.push({ kind: 'paragraph', ...line })
    else append(last, line, isUnspaced(previous.slice(-1)) && isUnspaced(text.charAt(0)) ? '' : ' ')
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
