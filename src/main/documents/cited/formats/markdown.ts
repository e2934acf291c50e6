import type { Nodes } from 'mdast'
import { decodeText } from '../../decode'
import type { Draft, ReaderInput } from '../../reader'
import { FRONT_MATTER, textOfTag } from '../../readers/markdown'
import { parseMarkdown } from '../../readers/markdown-tree'
import { struckOut } from '../../readers/runs'
import { linked, type MarkedBlock, NOTE, STYLE_MARKS } from '../marks'
import { blocksOfHtml } from './html'

/** Their targets, by label. */
type Definitions = Map<string, string>
type Style = keyof typeof STYLE_MARKS

/** Plain text is read this way too, since what is copied from an assistant is Markdown more often than not. */
export function read({ bytes }: ReaderInput): Draft {
  const nodes = parseMarkdown(decodeText(bytes).replace(FRONT_MATTER, ''))
  const definitions = new Map(nodes.flatMap(definitionsIn).toReversed())
  return { ok: true, title: null, blocks: nodes.flatMap((node) => blocksOf(node, definitions)) }
}

function definitionsIn(node: Nodes): [string, string][] {
  if (node.type === 'definition') return [[node.identifier, node.url]]
  return 'children' in node ? node.children.flatMap(definitionsIn) : []
}

function blocksOf(node: Nodes, definitions: Definitions): MarkedBlock[] {
  const inside = (parent: Nodes): MarkedBlock[] =>
    'children' in parent ? parent.children.flatMap((child) => blocksOf(child, definitions)) : []
  switch (node.type) {
    case 'heading':
      return [{ kind: 'heading', depth: node.depth, text: textOf(node, definitions) }]
    case 'paragraph':
      return [{ kind: 'paragraph', text: textOf(node, definitions) }]
    case 'code':
      return [{ kind: 'code', text: node.value }]
    case 'html':
      return blocksOfHtml(node.value)
    case 'table':
      return node.children.map((row, index) => {
        const cells = row.children.map((cell) => textOf(cell, definitions))
        return { kind: index === 0 ? 'header-row' : 'row', text: cells.join(' '), cells }
      })
    case 'list':
      return node.children.flatMap((item, index) =>
        inside(item).map((block, place) => {
          if (place > 0 || block.kind !== 'paragraph') return block
          return {
            ...block,
            isItem: true,
            text: `${node.ordered ? `${(node.start ?? 1) + index}. ` : ''}${block.text}`,
          }
        }),
      )
    case 'footnoteDefinition':
      return inside(node).map((block, place) => ({
        ...block,
        note: node.identifier,
        text: place === 0 ? `[${node.label}] ${block.text}` : block.text,
      }))
    default:
      return inside(node)
  }
}

function textOf(node: Nodes, definitions: Definitions, style: Style = 'plain'): string {
  const inside = (inner: Style = style): string =>
    'children' in node ? node.children.map((child) => textOf(child, definitions, inner)).join('') : ''
  switch (node.type) {
    case 'text':
      return node.value
    case 'break':
      return '\n'
    case 'inlineCode':
      return STYLE_MARKS.code + node.value + STYLE_MARKS[style]
    case 'strong':
    case 'emphasis':
      return STYLE_MARKS[node.type] + inside(node.type) + STYLE_MARKS[style]
    case 'delete':
      return struckOut(inside())
    case 'link':
      return linked(bracketed(inside()), node.url)
    case 'linkReference': {
      const label = inside()
      const target = definitions.get(node.identifier) ?? ''
      // Markdown reads "[1][2]" as one link to the second.
      if (
        node.referenceType !== 'full' ||
        !/^\d+ \d+$/.test(`${label} ${node.identifier}`) ||
        label === node.identifier
      )
        return linked(bracketed(label), target)
      return linked(`[${label}]`, definitions.get(label) ?? '#') + linked(`[${node.identifier}]`, target)
    }
    case 'footnoteReference':
      return linked(`[${node.label}]`, NOTE + node.identifier)
    case 'html':
      return linkOfTag(node.value) ?? textOfTag(node.value)
    default:
      return inside()
  }
}

/** Markdown takes the brackets of "[1](…)" for its own. */
function bracketed(label: string): string {
  return /^\^?\d{1,3}$/.test(label) ? `[${label}]` : label
}

function linkOfTag(tag: string): string | null {
  const href = /^<a\s[^>]*?href=["']([^"']+)/i.exec(tag)?.[1]
  return href === undefined ? null : linked('', href.replaceAll('&amp;', '&'))
}
