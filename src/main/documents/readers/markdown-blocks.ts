import MarkdownIt, { type Env, type StateBlock, type Token } from 'markdown-it'
import footnotes from 'markdown-it-footnote'
import type { HiddenContent } from '../hidden'
import { DEEPEST_NESTING, tooDeep } from '../limits'
import type { DraftBlock } from '../reader'

const CONTAINER = /^(?:blockquote|list_item|footnote_reference)_(?:open|close)$/
const TICK_BOX = /^\[([ xX])\](?=\s)/

/** A block as it is written. */
export interface SourceBlock {
  kind: DraftBlock['kind'] | 'html'
  /** A row's cells, or the one text of any other block. */
  sources: string[]
  /** A heading's. */
  depth?: number
  /** For the first paragraph of an item: its number, such as "3. ", or nothing for a bullet. */
  bullet?: string
  /** The label of the footnote that it is part of. */
  note?: string
}

/** A block with its inline markup turned into text, or one that raw HTML has given. */
export type MarkdownBlock = Omit<SourceBlock, 'kind' | 'sources'> & { kind: DraftBlock['kind']; texts: string[] }

/** What differs between reading a text as a source and reading it for its citations. */
export interface Rendering {
  /** `targetOf` gives the address that a label such as "1" is defined as. */
  textOf(tokens: Token[], targetOf: (label: string) => string | undefined): string
  blocksOfPage: (page: Document) => DraftBlock[]
}

/** The blocks of GitHub-flavoured Markdown, without what its HTML hides. Time and memory grow in step with its length. */
export async function markdownBlocksOf(
  source: string,
  hidden: HiddenContent,
  rendering: Rendering,
): Promise<MarkdownBlock[]> {
  // A list takes two of the parser's levels. Past its own limit, it would drop the rest of the text in silence.
  const parser = new MarkdownIt({ html: true, linkify: true, maxNesting: 2 * DEEPEST_NESTING + 10 })
  parser.use(footnotes).disable('footnote_inline')
  parser.validateLink = () => true
  parser.normalizeLink = parser.normalizeLinkText = (address) => address
  const env: Env = { referenceBudget: 100_000 + 20 * source.length }
  const written = sourceBlocksOf(source, parser, env)

  parser.set({ maxNesting: 20 })
  const tokensOf = (text: string): Token[] => {
    const tokens: Token[] = []
    parser.inline.parse(text, parser, env, tokens)
    return tokens
  }
  const targetOf = (label: string): string | undefined => env.references?.[label]?.href
  const render = ({ sources, kind, ...rest }: SourceBlock, tokens?: Token[][]): MarkdownBlock => {
    if (kind === 'code' || kind === 'html') return { ...rest, kind: 'code', texts: sources }
    return { ...rest, kind, texts: (tokens ?? sources.map(tokensOf)).map((own) => rendering.textOf(own, targetOf)) }
  }
  if (!written.some(hasMarkup)) return written.map((block) => render(block))
  const { withHtmlRead } = await import('./markdown-html')
  return withHtmlRead(written, { hidden, hasMarkup, tokensOf, render, blocksOfPage: rendering.blocksOfPage })
}

/** Whether it has HTML that may hide something. A bare `<br>` or `<sup>` cannot. */
function hasMarkup({ kind, sources }: SourceBlock): boolean {
  return (
    kind === 'html' ||
    (kind !== 'code' && sources.some((text) => /<[a-z][\w-]*\s+[a-z]|<\/(?!su[bp]>)[a-z]/i.test(text)))
  )
}

/** The parser's tokens are taken as they come, since a long table's would fill gigabytes. */
function sourceBlocksOf(source: string, parser: InstanceType<typeof MarkdownIt>, env: Env): SourceBlock[] {
  const blocks: SourceBlock[] = []
  /** The next number of each open list; null for one with bullets. */
  const numbers: (number | null)[] = []
  let [nesting, isHead] = [0, false]
  let opened: Token | null = null
  let bullet: string | undefined
  let note: string | undefined

  function add(kind: SourceBlock['kind'], sources: string[], depth?: number): void {
    blocks.push({ kind, sources, depth, bullet: kind === 'paragraph' ? bullet : undefined, note })
    bullet = undefined
  }

  function take(token: Token, state: StateBlock): void {
    const { type, content } = token
    if (CONTAINER.test(type) && (nesting += token.nesting) > DEEPEST_NESTING) throw tooDeep()
    switch (type) {
      case 'inline':
        if (opened?.type === 'heading_open') add('heading', [content], Number(opened.tag.slice(1)))
        if (opened?.type === 'paragraph_open') add('paragraph', [bullet === undefined ? content : withTickBox(content)])
        break
      case 'tr_open':
        add(isHead ? 'header-row' : 'row', cellsOn(state, token.map?.[0] ?? 0))
        break
      case 'fence':
      case 'code_block':
      case 'html_block':
        add(type === 'html_block' ? 'html' : 'code', [content.replace(/\n$/, '')])
        break
      case 'ordered_list_open':
      case 'bullet_list_open':
        numbers.push(type === 'bullet_list_open' ? null : Number(token.attrGet('start') ?? 1))
        break
      case 'ordered_list_close':
      case 'bullet_list_close':
        numbers.pop()
        break
      case 'list_item_open': {
        const number = numbers.pop() ?? null
        numbers.push(number === null ? null : number + 1)
        bullet = number === null ? '' : `${number}. `
        break
      }
      case 'list_item_close':
        bullet = undefined
        break
      case 'footnote_reference_open':
      case 'footnote_reference_close':
        note = token.nesting > 0 ? String(token.meta?.label) : undefined
    }
    isHead = type === 'thead_open'
    opened = token
  }

  const state = new parser.block.State(source.replaceAll('\0', ''), parser, env, [])
  const push = state.push.bind(state)
  // A token is filled in after it is pushed, so it is whole only once the next one comes.
  const drain = (): void => state.tokens.splice(0).forEach((token) => take(token, state))
  state.push = (...parts) => (drain(), push(...parts))
  parser.block.tokenize(state, state.line, state.lineMax)
  drain()
  return blocks
}

/** The parser drops the cells that a row has beyond its header's. */
function cellsOn({ src, bMarks, tShift, eMarks }: StateBlock, line: number): string[] {
  return src
    .slice((bMarks[line] ?? 0) + (tShift[line] ?? 0), eMarks[line])
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.replaceAll('\\|', '|').trim())
}

function withTickBox(item: string): string {
  return item.replace(TICK_BOX, (_, mark: string) => (mark === ' ' ? '☐' : '☒'))
}
