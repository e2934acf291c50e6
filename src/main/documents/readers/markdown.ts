import type { List, Nodes } from 'mdast'
import { authorsAmong, doiIn, isoDateOf } from '../credits'
import { decodeText } from '../decode'
import { isUnspaced } from '../join-lines'
import { joinCells, type Credits, type Draft, type DraftBlock, type ReaderInput } from '../reader'
import { parseMarkdown } from './markdown-tree'
import { struckOut } from './runs'

/** YAML or TOML that opens with a key, unlike prose between two rules. */
export const FRONT_MATTER = /^\s*(---|\+\+\+)[ \t]*\n((?:#.*\n)*[\w-]+ *[:=][^]*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)/
const BLOCK_TAG = /<\/?(?:p|div|li|tr|h[1-6]|summary|blockquote|figcaption)\b[^<>]*>/i

export function read({ bytes }: ReaderInput): Draft {
  const source = decodeText(bytes)
  const [frontMatter = '', , fields = ''] = FRONT_MATTER.exec(source) ?? []
  const nodes = parseMarkdown(source.slice(frontMatter.length))
  const title = fieldOf(fields, 'title')
  const summary = fieldOf(fields, 'abstract|summary|description')
  const body = nodes.flatMap(blocksOf)
  const firstHeading = nodes.find((node) => node.type === 'heading')
  const isTitle = firstHeading && (firstHeading.depth === 1 || firstHeading === nodes[0])
  const opening: DraftBlock[] = [
    { kind: 'heading', text: title === body[0]?.text ? '' : (title ?? '') },
    { kind: 'paragraph', text: summary ?? '' },
  ]
  return {
    ok: true,
    title: title ?? (isTitle ? textOf(firstHeading) : null),
    blocks: [...opening, ...body],
    credits: creditsOf(fields),
  }
}

/** Authors come as one name, a list of names, or a list of records with a name in each. */
function creditsOf(fields: string): Credits {
  const listed = fieldOf(fields, 'authors?') ?? ''
  const names = /\bname:/.test(listed)
    ? [...listed.matchAll(/^(?: {0,2}- )?name: *(.*)/gm)].map(([, name = '']) => name)
    : listed.startsWith('[')
      ? (listed.match(/"[^"]*"|[^\s[\],][^[\],]*/g) ?? [])
      : listed.split(/\n|;/)
  return {
    authors: authorsAmong(names.map((name) => name.replace(/^[\s"'-]+|[\s"']+$/g, ''))),
    published: isoDateOf(fieldOf(fields, 'date|year') ?? ''),
    doi: doiIn(fieldOf(fields, 'doi') ?? ''),
  }
}

/** A top-level value, with any indented lines or list items that continue it. */
function fieldOf(fields: string, key: string): string | null {
  const value = new RegExp(String.raw`^(?:${key}) *[:=] *(?:[>|][+-]?)?(.*(?:\n+[ \t-].*)*)`, 'im').exec(fields)?.[1]
  return value?.trim().replace(/^(["'])([^]*)\1$/, '$2') || null
}

function blocksOf(node: Nodes): DraftBlock[] {
  switch (node.type) {
    case 'heading':
    case 'paragraph':
      return [{ kind: node.type, text: textOf(node) }]
    case 'code':
      return [{ kind: 'code', text: node.value }]
    case 'table':
      return node.children.map((row, index) => ({
        kind: index === 0 ? 'header-row' : 'row',
        text: joinCells(row.children.map(textOf)),
      }))
    case 'list':
      return itemsOf(node)
    case 'html':
      return paragraphsOfHtml(node.value)
    default:
      return 'children' in node ? node.children.flatMap(blocksOf) : []
  }
}

/** Numbers stay, since prose refers to them; bullets are markup. */
function itemsOf(list: List): DraftBlock[] {
  return list.children.flatMap((item, index) => {
    const [first, ...rest] = blocksOf(item)
    if (!first) return []
    const isNumbered = list.ordered && first.kind === 'paragraph'
    return [isNumbered ? { ...first, text: `${(list.start ?? 1) + index}. ${first.text}` } : first, ...rest]
  })
}

function paragraphsOfHtml(html: string): DraftBlock[] {
  return html
    .replace(/<!--[^]*?(?:-->|$)|<(script|style)\b[^]*?(?:<\/\1>|$)/gi, '')
    .split(BLOCK_TAG)
    .map((part) => part.replace(/<\/t[dh]>\s*(?=<t[dh])/gi, ' | ').replace(/<br\b[^<>]*>/gi, ' '))
    .map((part) =>
      part
        .replace(/<[/!?a-z][^<>]*>/gi, '')
        .replace(/&#?\w{1,32};/g, (entity) => parseMarkdown(entity).map(textOf).join('') || ' '),
    )
    .map((text) => ({ kind: 'paragraph', text }))
}

function textOf(node: Nodes): string {
  switch (node.type) {
    case 'text':
      return node.value.replace(/(?<=(.))\n(?=(.))/g, (_, before: string, after: string) =>
        isUnspaced(before) && isUnspaced(after) ? '' : ' ',
      )
    case 'inlineCode':
      return node.value
    case 'break':
      return ' '
    case 'image':
    case 'imageReference':
      return node.alt ?? ''
    case 'html':
      return textOfTag(node.value)
    case 'delete':
      return struckOut(node.children.map(textOf).join(''))
    default:
      return 'children' in node ? node.children.map(textOf).join('') : ''
  }
}

/** What stands for a tag within a line. Without a sign, 10<sup>6</sup> would read as 106. */
export function textOfTag(tag: string): string {
  return /^<sup\b/i.test(tag) ? '^' : /^<br\b/i.test(tag) ? ' ' : ''
}
