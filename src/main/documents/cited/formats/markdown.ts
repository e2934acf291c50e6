import type { Token } from 'markdown-it'
import { decodeText } from '../../decode'
import type { HiddenContent } from '../../hidden'
import type { Draft, ReaderInput } from '../../reader'
import { FRONT_MATTER, textOfToken } from '../../readers/markdown'
import { markdownBlocksOf } from '../../readers/markdown-blocks'
import { linked, type MarkedBlock, NOTE, STYLE_MARKS } from '../marks'
import { blocksOfPage } from './html'

type TargetOf = (label: string) => string | undefined

/** Plain text is read this way too, since what is copied from an assistant is Markdown more often than not. */
export async function read({ bytes }: ReaderInput, hidden: HiddenContent): Promise<Draft> {
  const blocks = await markdownBlocksOf(decodeText(bytes).replace(FRONT_MATTER, ''), hidden, { textOf, blocksOfPage })
  const marked = blocks.map(({ kind, texts, depth, bullet, note }, index): MarkedBlock => {
    const label = note !== undefined && note !== blocks[index - 1]?.note ? `[${note}] ` : ''
    const text = label + (bullet ?? '') + texts.join(' ')
    return { kind, text, depth, note, isItem: bullet !== undefined, cells: texts.length > 1 ? texts : undefined }
  })
  return { ok: true, title: null, blocks: marked }
}

function textOf(tokens: Token[], targetOf: TargetOf): string {
  const styles: string[] = []
  const pieces: string[] = []
  const links: { token: Token; from: number }[] = []
  const currentStyle = (): string => styles.at(-1) ?? STYLE_MARKS.plain
  for (const token of tokens) {
    switch (token.type) {
      case 'strong_open':
      case 'em_open':
        styles.push(token.type === 'em_open' ? STYLE_MARKS.emphasis : STYLE_MARKS.strong)
        pieces.push(currentStyle())
        break
      case 'strong_close':
      case 'em_close':
        styles.pop()
        pieces.push(currentStyle())
        break
      case 'code_inline':
        pieces.push(STYLE_MARKS.code + token.content + currentStyle())
        break
      case 'link_open':
        links.push({ token, from: pieces.length })
        break
      case 'link_close': {
        const link = links.pop()
        if (link) pieces.push(linkOf(link.token, pieces.splice(link.from).join(''), targetOf))
        break
      }
      case 'footnote_ref':
        pieces.push(linked(`[${String(token.meta?.label)}]`, NOTE + String(token.meta?.label)))
        break
      case 'image':
        break
      default:
        pieces.push((token.type === 'html_inline' ? linkOfTag(token.content) : null) ?? textOfToken(token))
    }
  }
  return pieces.join('')
}

function linkOf(link: Token, words: string, targetOf: TargetOf): string {
  // An address that is written out is found in the text, which knows better where it ends.
  if (link.markup === 'linkify') return words
  const target = String(link.attrGet('href'))
  const label = typeof link.meta?.label === 'string' ? link.meta.label : words
  // Markdown reads "[1][2]" as one link to the second.
  if (label === words || !/^\d+ \d+$/.test(`${words} ${label}`)) return linked(bracketed(words), target)
  return linked(`[${words}]`, targetOf(words) ?? '#') + linked(`[${label}]`, target)
}

/** Markdown takes the brackets of "[1](…)" for its own. */
function bracketed(label: string): string {
  return /^\^?\d{1,3}$/.test(label) ? `[${label}]` : label
}

function linkOfTag(tag: string): string | null {
  const href = /^<a\s[^>]*?href=["']([^"']+)/i.exec(tag)?.[1]
  return href === undefined ? null : linked('', href.replaceAll('&amp;', '&'))
}
