import { splitBefore } from '@shared/lists'
import { splitSentences } from '@shared/report/split-sentences'
import { decodeText } from '../bytes/decode'
import { joinLines, vocabularyOf, WIDEST_WRAP, type Vocabulary } from '../join-lines'
import { rowBlock, type Draft, type DraftBlock, type ReaderInput } from '../reader'
import { findBarredTable } from './tabular/barred-table'

const UNDERLINE = /^([=\-~*_#])\1{2,}$/
const LIST_ITEM = /^(?:[-*•+]|\d{1,3}[.)]|\[\d{1,3}\]|[a-z]\))\s/
const SENTENCE_END = /[.!?:。！？][”’"')」]?$/
const NARROWEST_WRAP = 36
const LONGEST_TITLE = 250
const SHORTEST_ABSTRACT = 400

export function read({ bytes }: ReaderInput): Draft {
  const blocks = plainBlocksOf(decodeText(bytes))
  return { ok: true, title: titleOf(blocks), blocks }
}

/** A paper's title may be too long for a heading, or end in a full stop, so it is also known by what follows it. */
function titleOf([first, second]: DraftBlock[]): string | null {
  if (!first || first.kind === 'heading') return first?.text ?? null
  const isOneLine = first.kind === 'paragraph' && first.text.length <= LONGEST_TITLE && !/[,;:]$/.test(first.text)
  const opensLongText = (second?.text.length ?? 0) >= Math.max(SHORTEST_ABSTRACT, first.text.length * 2)
  return isOneLine && opensLongText && splitSentences(first.text).length === 1 ? first.text.replace(/\.$/, '') : null
}

export function plainBlocksOf(text: string): DraftBlock[] {
  const lines = text.split(/[\n\f]/).map((line) => line.trim())
  const vocabulary = vocabularyOf(lines)
  const groups = lines
    .join('\n')
    .trim()
    .split(/\n{2,}/)
  return groups.flatMap((group, index) => blocksOf(group.split('\n'), groups[index + 1], vocabulary))
}

/** `lines` lie between two blank lines, and `following` comes after them. */
function blocksOf(lines: string[], following: string | undefined, vocabulary: Vocabulary): DraftBlock[] {
  const table = findBarredTable(lines)
  if (table) {
    // The lines just above are its caption and unit, which are not wrapped prose.
    const above = lines.slice(0, table.start)
    const lead = above.every((line) => line.length < NARROWEST_WRAP * 3)
      ? above.map((text): DraftBlock => ({ kind: 'paragraph', text }))
      : bodyOf(above, vocabulary)
    return [...lead, ...table.blocks, ...blocksOf(lines.slice(table.end), following, vocabulary)]
  }
  const written = lines.filter((line) => !UNDERLINE.test(line))
  const [first = ''] = written
  if (UNDERLINE.test(lines[lines.indexOf(first) + 1] ?? '') && first.length < 100 && !first.includes('\t')) {
    return [{ kind: 'heading', text: first }, ...bodyOf(written.slice(1), vocabulary)]
  }
  if (written.length === 1 && isHeading(first, following)) return [{ kind: 'heading', text: first }]
  return bodyOf(written, vocabulary)
}

/** A short line on its own that reads as no sentence, above something longer. */
function isHeading(line: string, following: string | undefined): boolean {
  if (following === undefined || line.length > 70 || /[.,;:!。”"]$|: |\t|^[-*•+]/.test(line)) return false
  const isCapitals = /\p{Lu}{3}/u.test(line) && !/\p{Ll}/u.test(line)
  return /^[\d. ]*[\p{Lu}\p{Lo}]/u.test(line) && (isCapitals || following.length > line.length * 1.5)
}

function bodyOf(lines: string[], vocabulary: Vocabulary): DraftBlock[] {
  if (lines.length > 1 && lines.every((line) => line.includes('\t'))) {
    return lines.map((line, index) => rowBlock(line.split('\t'), index === 0))
  }
  const width = lines.reduce((widest, line) => Math.max(widest, widthOf(line)), 0)
  return splitBefore(lines, (line, before) => !isWrapped(before.at(-1)!, line, width))
    .map((paragraph) => joinLines(paragraph, vocabulary))
    .map((text) => ({ kind: LIST_ITEM.test(text) ? 'item' : 'paragraph', text }))
}

/** Whether the break after `line` is there only because the next word did not fit. */
function isWrapped(line: string, next: string, width: number): boolean {
  if (
    LIST_ITEM.test(next) ||
    (/^(?:[\p{L}-]{2,20}: |\[?\d{4}-\d\d-\d\d[ T]\d|\[?\d\d:\d\d)/u.test(next) && !/^\p{Ll}/u.test(next))
  )
    return false
  if (/^\p{Ll}/u.test(next) && !SENTENCE_END.test(line) && line.includes(' ')) return true
  if (width > WIDEST_WRAP || width < NARROWEST_WRAP) return false
  return widthOf(line) + 1 + widthOf(next.split(' ', 1)[0] ?? '') > width * 0.85
}

/** In columns of a fixed-width font, where CJK characters take two. */
function widthOf(line: string): number {
  return line.length + (line.match(/[\u3000-\u9FFF\uAC00-\uD7AF\uFF00-\uFF60]/g)?.length ?? 0)
}
