import type { ListItem, PhrasingContent, RootContent, Table } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { gfmFromMarkdown } from 'mdast-util-gfm'
import { gfm } from 'micromark-extension-gfm'
import type { Block, Draft, Sentence } from '@shared/report'
import { CitationNumbers, type Excerpt } from './evidence'
import { flattenInline, type InlineText, spansOf } from './inline'
import { splitSentences } from './sentences'
import { judgeByCode } from './verdicts'

/** Code builds the bibliography, so the writer's own is dropped. */
const BIBLIOGRAPHY = /^(sources|references|bibliography|citations|works cited|footnotes):?$/i

/**
 * Turns the writer's Markdown into a draft. Aliases become citations, and what points at nothing is removed and
 * flagged. Every quote comes from `excerpts`: no word of the Markdown reaches a citation.
 */
export function composeDraft(markdown: string, excerpts: Excerpt[], fallbackTitle: string): Draft {
  const unfenced = markdown.replace(/^\s*```(?:markdown|md)?[ \t]*\n(?=#)([\s\S]*?)(?:\n```\s*)?$/, '$1')
  const nodes = fromMarkdown(unfenced, {
    // Markup that the writer emits is only text here, so it must not swallow the Markdown after it.
    extensions: [gfm({ singleTilde: false }), { disable: { null: ['htmlFlow', 'codeIndented'] } }],
    mdastExtensions: [gfmFromMarkdown()],
  }).children
  const composer = new Composer(excerpts)
  const [first] = nodes
  const title = first?.type === 'heading' && first.depth === 1 ? composer.plain(first.children) : null

  let isBibliography = false
  const blocks = nodes.slice(title === null ? 0 : 1).flatMap((node) => {
    if (node.type === 'heading') isBibliography = BIBLIOGRAPHY.test(composer.plain(node.children))
    return isBibliography ? [] : composer.blocks(node)
  })
  return { title: title || fallbackTitle, blocks, citations: composer.numbers.citations }
}

class Composer {
  readonly numbers = new CitationNumbers()

  constructor(private readonly excerpts: Excerpt[]) {}

  plain(nodes: PhrasingContent[]): string {
    return this.flatten(nodes).text.trim()
  }

  blocks(node: RootContent): Block[] {
    switch (node.type) {
      case 'heading': {
        const text = this.plain(node.children)
        return text === '' ? [] : [{ type: 'heading', level: node.depth <= 2 ? 2 : 3, text }]
      }
      case 'paragraph': {
        const sentences = this.sentences(node.children)
        return sentences.length === 0 ? [] : [{ type: 'paragraph', sentences }]
      }
      // Set as prose, since a quote block promises the source's own words.
      case 'blockquote':
        return node.children.flatMap((child) => this.blocks(child))
      case 'list': {
        const items = node.children.flatMap((item) => this.items(item)).filter((item) => item.length > 0)
        return items.length === 0 ? [] : [{ type: 'list', ordered: node.ordered === true, items }]
      }
      case 'table':
        return [this.table(node)]
      case 'code':
        return [{ type: 'code', text: node.value }]
      default:
        return []
    }
  }

  /** A nested list's items follow their parent at the same level. */
  private items(item: ListItem): Sentence[][] {
    return item.children.flatMap((child): Sentence[][] =>
      this.blocks(child).flatMap((block): Sentence[][] => {
        if (block.type === 'list') return block.items
        if (block.type === 'table') return block.rows.map((row) => row.flat())
        if ('sentences' in block) return [block.sentences]
        return [
          [
            {
              spans: [{ text: block.text, style: block.type === 'code' ? 'code' : 'strong' }],
              citations: [],
              verdict: null,
              reason: null,
            },
          ],
        ]
      }),
    )
  }

  private table({ children: [head, ...body] }: Table): Block {
    const width = Math.max(...[head, ...body].map((row) => row?.children.length ?? 0))
    const columns = Array.from({ length: width }, (_, column) => column)
    return {
      type: 'table',
      header: columns.map((column) => this.plain(head?.children[column]?.children ?? [])),
      rows: body.map((row) => {
        const cells = columns.map((column) => this.sentences(row.children[column]?.children ?? []))
        // A row is often cited once, and its first cell is its label.
        const isCited = cells.flat().some(({ citations }) => citations.length > 0)
        return cells.map((cell, column) =>
          cell.map((sentence) => {
            if (sentence.verdict !== 'uncited') return sentence
            return column === 0
              ? { ...sentence, verdict: null }
              : isCited
                ? { ...sentence, verdict: 'unchecked' }
                : sentence
          }),
        )
      }),
    }
  }

  private sentences(nodes: PhrasingContent[]): Sentence[] {
    const inline = this.flatten(nodes)
    const found = splitSentences(inline.text)
    // Markers with no words around them, as in a table's "Source" column, still need a home.
    const ranges = found.length === 0 && inline.markers.length > 0 ? [{ start: 0, end: 0 }] : found
    // A marker after the full stop belongs to the sentence before it.
    const ownerOf = (at: number): number =>
      Math.max(
        0,
        ranges.findLastIndex(({ start }) => start < at),
      )

    return ranges.map((range, index) => {
      const markers = inline.markers.filter(({ at }) => ownerOf(at) === index)
      const cited = [
        ...new Set(markers.flatMap((marker) => (marker.kind === 'alias' ? (this.excerpts[marker.index] ?? []) : []))),
      ]
      const invented = markers.filter((marker) => {
        if (marker.kind === 'alias') return this.excerpts[marker.index] === undefined
        // A paper's own "[12]" may come along with its words.
        return marker.kind === 'link' || !cited.some(({ quote }) => quote.includes(marker.text))
      })
      const spans = spansOf(inline, range)
      const text = inline.text.slice(range.start, range.end)
      const judgement = judgeByCode(text, cited, invented)
      const isLabel =
        !/\d/.test(text) &&
        (/[:：]$/.test(text) ||
          !/\p{L}/u.test(text) ||
          (spans.every(({ style }) => style === 'strong') && text.split(' ').length <= 4))
      const claimsNothing = judgement.verdict === 'uncited' ? isLabel : text === '' && invented.length === 0
      return {
        spans,
        citations: cited.map((excerpt) => this.numbers.cite(excerpt)).toSorted((a, b) => a - b),
        ...(claimsNothing ? { verdict: null, reason: null } : judgement),
      }
    })
  }

  private flatten(nodes: PhrasingContent[]): InlineText {
    return flattenInline(nodes, (url) => this.excerpts.some(({ quote }) => quote.includes(url)))
  }
}
