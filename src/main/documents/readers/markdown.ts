import type { Token } from 'markdown-it'
import { authorsAmong, doiIn, isoDateOf } from '../credits'
import { decodeText } from '../decode'
import type { HiddenContent } from '../hidden'
import { isUnspaced } from '../join-lines'
import { rowBlock, type Credits, type Draft, type DraftBlock, type ReaderInput } from '../reader'
import { blocksOf } from './html/blocks'
import { markdownBlocksOf } from './markdown-blocks'

/** YAML or TOML that opens with a key, unlike prose between two rules. */
export const FRONT_MATTER = /^\s*(---|\+\+\+)[ \t]*\n((?:#.*\n)*[\w-]+ *[:=][^]*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)/

export async function read({ bytes }: ReaderInput, hidden: HiddenContent): Promise<Draft> {
  const source = decodeText(bytes)
  const [frontMatter = '', , fields = ''] = FRONT_MATTER.exec(source) ?? []
  const rendering = { textOf, blocksOfPage: ({ body }: Document) => blocksOf(body) }
  const blocks = await markdownBlocksOf(source.slice(frontMatter.length), hidden, rendering)
  const title = fieldOf(fields, 'title')
  const summary = fieldOf(fields, 'abstract|summary|description')
  // Numbers stay, since prose refers to them; bullets are markup.
  const body = blocks.map(({ kind, texts, bullet = '' }) =>
    kind === 'row' || kind === 'header-row'
      ? rowBlock(texts, kind === 'header-row')
      : { kind, text: bullet + texts.join(' ') },
  )
  const firstHeading = blocks.find(({ kind }) => kind === 'heading')
  const isTitle = firstHeading && (firstHeading.depth === 1 || firstHeading === blocks[0])
  const opening: DraftBlock[] = [
    { kind: 'heading', text: title === body[0]?.text ? '' : (title ?? '') },
    { kind: 'paragraph', text: summary ?? '' },
  ]
  return {
    ok: true,
    title: title ?? (isTitle ? firstHeading.texts.join('') : null),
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

function textOf(tokens: Token[]): string {
  return tokens
    .map((token, index) => {
      if (token.type === 'image') return textOf(token.children ?? [])
      if (token.type !== 'softbreak') return textOfToken(token)
      const [before = '', after = ''] = [tokens[index - 1]?.content.at(-1), tokens[index + 1]?.content[0]]
      return isUnspaced(before) && isUnspaced(after) ? '' : ' '
    })
    .join('')
}

/** What stands for a token in plain text. Without a sign, 10<sup>6</sup> would read as 106. */
export function textOfToken({ type, content }: Token): string {
  switch (type) {
    case 'softbreak':
    case 'hardbreak':
      return '\n'
    case 's_open':
      return '[struck out: '
    case 's_close':
      return ']'
    case 'html_inline':
      return /^<sup\b/i.test(content) ? '^' : /^<br\b/i.test(content) ? ' ' : ''
    default:
      return content
  }
}
