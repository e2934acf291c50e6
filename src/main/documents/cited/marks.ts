// Readers give plain text. Links and styles travel through them as noncharacters, which Unicode reserves for such use.
import type { Span } from '@shared/report'
import type { TextRange } from '@shared/snapshot'
import type { DraftBlock } from '../reader'

export const LINK_START = '\uFDD0'
const TARGET_START = '\uFDD1'
const LINK_END = '\uFDD2'
export const STYLE_MARKS = { plain: '\uFDD3', strong: '\uFDD4', emphasis: '\uFDD5', code: '\uFDD6' }
/** Opens the target of a note's anchor. The note's id follows. */
export const NOTE = 'note:'

const STYLES = new Map(Object.entries(STYLE_MARKS).map(([style, mark]) => [mark, style as Span['style']]))
const MARK = /(\uFDD1[^\uFDD2]*\uFDD2|[\uFDD0-\uFDD6])/

export interface MarkedBlock extends DraftBlock {
  isItem?: boolean
  /** The id of the footnote or endnote that it is part of. */
  note?: string
  /** A heading's. */
  depth?: number
}

export interface Inline {
  text: string
  /** One for each code unit of `text`. */
  styles: Span['style'][]
  links: (TextRange & { target: string })[]
}

export function linkEnd(target: string): string {
  return `${TARGET_START}${target.trim().replace(/\s/g, '%20')}${LINK_END}`
}

export function linked(label: string, target: string): string {
  return `${LINK_START}${label}${linkEnd(target)}`
}

export function unmarked(marked: string): string {
  return marked.replace(new RegExp(MARK, 'g'), '')
}

export function inlineOf(marked: string): Inline {
  const inline: Inline = { text: '', styles: [], links: [] }
  let style: Span['style'] = 'plain'
  let opened: number | null = null
  for (const [index, piece] of marked.split(MARK).entries()) {
    const end = inline.text.length
    if (index % 2 === 0) {
      inline.text += piece
      for (let unit = 0; unit < piece.length; unit++) inline.styles.push(style)
    } else if (piece === LINK_START) opened = end
    else if (piece.startsWith(TARGET_START)) {
      const [start, target, last] = [opened ?? end, piece.slice(1, -1), inline.links.at(-1)]
      // A link that wraps, or changes its font, comes in pieces.
      if (last?.target === target && /^[\s-]?$/.test(inline.text.slice(last.end, start))) last.end = end
      else inline.links.push({ start, end, target })
      opened = null
    } else style = STYLES.get(piece) ?? style
  }
  return inline
}
