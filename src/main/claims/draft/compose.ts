import type { ListItem, Nodes, PhrasingContent, RootContent, Table } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { gfmFromMarkdown } from 'mdast-util-gfm'
import { mathFromMarkdown } from 'mdast-util-math'
import { gfm } from 'micromark-extension-gfm'
import { math } from 'micromark-extension-math'
import { fromData } from '@shared/format/escaping'
import { YEAR } from '@shared/format/figures'
import { notice, sentencesOf, textOf } from '@shared/report/reading'
import type { Block, Sentence } from '@shared/report/schema'
import { aliasOf, type Excerpt } from '../../text/evidence'
import { bare } from '../../text/folding'
import type { InlineText } from '../../text/markdown-inline'
import { checkFigures } from '../figures/check'
import { givenBy } from '../verdicts'
import { chartTableOf, isChartRequest } from './chart'
import { placeOfCell, type Manuscript } from './manuscript'
import { flatten, realCitations, sentencesIn, withoutSmallNumbers, type Grounds } from './prose'

/** Code builds the bibliography, so the entries of the writer's own are dropped. Whatever else stands there is kept. */
const BIBLIOGRAPHY = /^(sources|references|bibliography|citations|works cited|footnotes):?$/i
/** It opens with its marker, or gives an address, a file or a year in brackets or at its end. */
const ENTRY = new RegExp(String.raw`^[\s\d.)*+-]*\[\^?E?\d+\]|://|\w\.[a-z]{2,4}\b|\(${YEAR}|, ${YEAR}\.?$`)
const ENDS_IN_CITATION = /\w.*\[E\d+\][.\s]*$/m
const FENCED_REPLY = /^\s*```(?:markdown|md)?[ \t]*\n(?=#)([\s\S]*?)(?:\n```\s*)?$/
/** A draft is shown for revising with its doubts in braces, and a weak model copies them. */
const COPIED_FLAG = / \{(?:uncited|unsupported|unchecked|partly)\b[^{}\n]{0,400}\}/g
const LONGEST_ROW_LABEL_WORDS = 8
const CALCULATION = /\[=([^\]\n]{0,200})\]/g
const MARKERS = /(?:\[[^\]\n]{0,201}\] ?)+/g

/**
 * Turns the writer's Markdown into a manuscript, with the verdicts that code can give. What points at nothing is
 * removed and flagged. No word of the Markdown reaches a citation. `premises` are what the user said, and `worked` is
 * arithmetic that the writer did with a calculator.
 */
export function compose(markdown: string, excerpts: Excerpt[], premises: string[], worked: string[] = []): Manuscript {
  const text = withTimesSigns(withDoubleDollars(markdown.replace(FENCED_REPLY, '$1')).replace(COPIED_FLAG, ''))
  const citedIn = (words: string): Excerpt[] => {
    const mentioned = new Set(words.toUpperCase().match(/E\d+/g))
    return excerpts.filter((_, index) => mentioned.has(aliasOf(index)))
  }
  const calculations = new Map<string, Excerpt[]>()
  for (const markers of text.match(MARKERS) ?? []) {
    for (const [, written = ''] of markers.matchAll(CALCULATION))
      calculations.set(written.trim(), [...(calculations.get(written.trim()) ?? []), ...citedIn(markers)])
  }
  const given = givenBy(premises, citedIn(markdown), [...worked, ...calculations.keys()], calculations)
  const grounds = { excerpts, given }
  const nodes = parse(text)
  const [first] = nodes
  const title = first?.type === 'heading' && first.depth === 1 ? flatten(first.children, grounds).text.trim() : null
  const body = withoutBibliography(nodes.slice(title === null ? 0 : 1), text, grounds)
  const blocks = body.flatMap((node, index) => {
    // A request that is still being written may yet name other rows.
    const isOpen =
      node.type === 'code' &&
      !/\n\s*(```|~~~)+\s*$/.test(text.slice(node.position?.start.offset, node.position?.end.offset))
    return isOpen && (node.value === '' || isChartRequest(node.lang, node.value))
      ? []
      : blocksOf(node, grounds, body[index - 1])
  })
  // A title has nowhere to carry a flag, so one with a made-up figure is not used.
  return { title: title === null || hasStrayFigure(title, grounds) ? '' : title, blocks, excerpts }
}

/** A few sentences that go into a draft, judged by code as they would be at `place` in one of its tables. */
export function composeSentences(
  markdown: string,
  excerpts: Excerpt[],
  premises: string[],
  place: string | null,
): Sentence[] {
  if (place === null) return sentencesOf(compose(markdown, excerpts, premises).blocks)
  const grounds = { excerpts, given: givenBy(premises, [], []) }
  return parse(withTimesSigns(markdown)).flatMap((node) =>
    node.type === 'paragraph' ? sentencesIn(flatten(node.children, grounds), grounds, [], place) : [],
  )
}

/** Two products in a paragraph would otherwise be read as emphasis. */
function withTimesSigns(markdown: string): string {
  return markdown.replace(CALCULATION, (calculation) => calculation.replaceAll('*', '×'))
}

function parse(markdown: string): RootContent[] {
  const root = fromMarkdown(markdown, {
    // Markup that the writer emits is only text here, so it must not swallow the Markdown after it. Nor may a
    // formula that is never closed.
    extensions: [
      gfm({ singleTilde: false }),
      math({ singleDollarTextMath: false }),
      { disable: { null: ['htmlFlow', 'codeIndented', 'mathFlow'] } },
    ],
    mdastExtensions: [gfmFromMarkdown(), mathFromMarkdown()],
  })
  restoreEscaped(root)
  return root.children
}

/** After parsing, so that a source's `<br>` stays text and is not taken for the writer's markup. */
function restoreEscaped(node: Nodes): void {
  if ('value' in node) node.value = fromData(node.value)
  if ('children' in node) for (const child of node.children) restoreEscaped(child)
}

/** `markdown` is what the nodes were parsed from. */
function withoutBibliography(nodes: RootContent[], markdown: string, grounds: Grounds): RootContent[] {
  const opensOne = (node: RootContent | undefined): boolean =>
    node?.type === 'heading' && BIBLIOGRAPHY.test(flatten(node.children, grounds).text.trim())
  let isWithinOne = false
  const kept = nodes.filter((node) => {
    if (node.type === 'heading') isWithinOne = opensOne(node)
    const written = markdown.slice(node.position?.start.offset, node.position?.end.offset)
    const isEntries = !ENDS_IN_CITATION.test(written) && written.split(/\n+(?! )/).every((entry) => ENTRY.test(entry))
    return !isWithinOne || node.type === 'heading' || !isEntries
  })
  return opensOne(kept.at(-1)) ? kept.slice(0, -1) : kept
}

/** Headings, labels and code get no verdict, so one with a figure that no source has is set as a sentence instead. */
function hasStrayFigure(text: string, { given }: Grounds): boolean {
  const { excerpts: others, premises, worked } = given
  return (
    checkFigures(text.replace(/^\d+(\.\d+)*[.)]\s/, ''), null, { cited: [], others, premises, worked }).doubts.length >
    0
  )
}

function paragraphOf(nodes: PhrasingContent[], grounds: Grounds): Block[] {
  const sentences = sentencesIn(flatten(nodes, grounds), grounds)
  return sentences.length === 0 ? [] : [{ type: 'paragraph', sentences }]
}

function blocksOf(node: RootContent, grounds: Grounds, above?: RootContent): Block[] {
  switch (node.type) {
    case 'heading': {
      const text = flatten(node.children, grounds).text.trim()
      if (hasStrayFigure(text, grounds)) return paragraphOf(node.children, grounds)
      return text === '' ? [] : [{ type: 'heading', level: node.depth <= 2 ? 2 : 3, text }]
    }
    case 'paragraph': {
      const [first, second] = node.children
      const isFormula =
        first?.type === 'inlineMath' &&
        second === undefined &&
        flatten([first], grounds).markers.length === 0 &&
        !hasStrayFigure(withoutSmallNumbers(first.value), grounds)
      return isFormula ? [{ type: 'math', tex: first.value }] : paragraphOf(node.children, grounds)
    }
    // Set as prose, since a quote block promises the source's own words.
    case 'blockquote':
      return node.children.flatMap((child) => blocksOf(child, grounds))
    case 'list': {
      const items = node.children.flatMap((item) => itemsOf(item, grounds)).filter((item) => item.length > 0)
      return items.length === 0 ? [] : [{ type: 'list', ordered: node.ordered === true, items }]
    }
    case 'table': {
      const doubted = (node.children[0]?.children ?? []).filter((cell) =>
        hasStrayFigure(flatten(cell.children, grounds).text, grounds),
      )
      const lead = above?.type === 'paragraph' || above?.type === 'heading' ? flatten(above.children, grounds).text : ''
      return [tableOf(node, grounds, lead), ...doubted.flatMap((cell) => paragraphOf(cell.children, grounds))]
    }
    case 'code': {
      if (isChartRequest(node.lang, node.value)) {
        const table = chartTableOf(node.value, grounds.excerpts, (title) => !hasStrayFigure(title, grounds))
        return table ? [table] : []
      }
      const asProse: PhrasingContent[] = [{ type: 'inlineCode', value: node.value }]
      const claimsSomething = flatten(asProse, grounds).markers.length > 0 || hasStrayFigure(node.value, grounds)
      return claimsSomething ? paragraphOf(asProse, grounds) : [{ type: 'code', text: node.value }]
    }
    default:
      return []
  }
}

/** An item's paragraphs run together, and the items of a list inside it follow at the same level. */
function itemsOf(item: ListItem, grounds: Grounds): Sentence[][] {
  const blocks = item.children.flatMap((child) => blocksOf(child, grounds))
  const own = blocks.flatMap((block): Sentence[] => {
    if ('sentences' in block) return block.sentences
    if ('text' in block) return [notice(block.text)]
    return 'tex' in block ? [{ ...notice(''), spans: [{ text: block.tex, style: 'math' }] }] : []
  })
  const nested = blocks.flatMap((block) => {
    if (block.type === 'table') return block.rows.map((row) => row.flat())
    return block.type === 'list' ? block.items : []
  })
  return [own, ...nested]
}

function tableOf({ children }: Table, grounds: Grounds, lead: string): Block {
  const columns = Array.from({ length: Math.max(...children.map((row) => row.children.length)) }, (_, column) => column)
  const [head = [], ...body] = children.map((row) =>
    columns.map((column) => flatten(row.children[column]?.children ?? [], grounds)),
  )
  const header = head.map(({ text }) => text.trim())
  const rows = body.map((cells) => {
    const texts = cells.map(({ text }) => text.trim())
    // A row is often cited once, and its first cell is its label.
    const cited = cells.flatMap(({ markers }) => realCitations(markers, grounds))
    return cells.map((cell, column) =>
      column === 0 && isRowLabel(cell, grounds)
        ? [notice(cell.text.trim())]
        : sentencesIn(cell, grounds, cited, placeOfCell(texts, header, column, lead)),
    )
  })
  return { type: 'table', header, rows }
}

export function isRowLabel({ text, markers }: Omit<InlineText, 'styles'>, grounds: Grounds): boolean {
  return markers.length === 0 && text.split(' ').length <= LONGEST_ROW_LABEL_WORDS && !hasStrayFigure(text, grounds)
}

const CODE = '(?<code>```[^]*?```|`[^`\\n]*`)'
/** From the start of a line, and over no empty one. An escaped marker such as "\[E1\]" is no formula. */
const DISPLAY = String.raw`^(?<indent> *)(?:\\\[(?!E?\d+\\|A\\|=)|\$\$)(?<display>(?:(?!\$\$|\\[\[\]]|\n\n)[^]|(?<=\\)\\){1,2000}?)(?:\\\]|\$\$)(?<lineEnd> *$)?`
const INLINE = String.raw`\\\((?<inline>(?:(?!\\\().){1,500}?)\\\)`
/** A single dollar counts only around what could be no price. */
const DOLLARS = String.raw`(?<![$\w\\])\$(?<dollars>[a-zA-Z]|(?=[^$\n]*[\\^_=])[^\s\d$](?:[^$\n]{0,200}[^\s$])?)\$(?![$\d])`
const TEX = new RegExp([CODE, DISPLAY, INLINE, DOLLARS].join('|'), 'gm')

/** Models write TeX between several kinds of marks. One that had its lines to itself becomes a paragraph. */
function withDoubleDollars(markdown: string): string {
  return markdown.replace(TEX, (whole, ...groups: (string | undefined)[]) => {
    const [code, indent, display, lineEnd, inline, dollars] = groups
    if (code !== undefined) return whole
    if (display === undefined) return `$$${inline ?? dollars}$$`
    const formula = `${indent}$$${display.trim().replace(/\s+/g, ' ')}$$`
    return lineEnd === undefined ? formula : `\n${formula}\n`
  })
}

/** Shorter sentences recur innocently. */
const SHORTEST_REPEAT = 30

/** Leaves out sections with nothing in them, and sentences that an earlier paragraph has said already. */
export function tidy(blocks: Block[]): Block[] {
  const said = new Set<string>()
  const isNew = (sentence: Sentence): boolean => {
    const wording = bare(textOf(sentence))
    if (said.has(wording)) return false
    if (wording.length >= SHORTEST_REPEAT) said.add(wording)
    return true
  }
  const filled = blocks.flatMap((block): Block[] => {
    if (block.type !== 'paragraph') return [block]
    const sentences = block.sentences.filter(isNew)
    return sentences.length === 0 ? [] : [{ ...block, sentences }]
  })
  return filled.reduceRight<Block[]>((after, block) => {
    const [next] = after
    const isEmpty = block.type === 'heading' && (!next || (next.type === 'heading' && next.level <= block.level))
    return isEmpty ? after : [block, ...after]
  }, [])
}
