import type { List, Paragraph, PhrasingContent, RootContent } from 'mdast'
import { gfmToMarkdown } from 'mdast-util-gfm'
import { mathToMarkdown } from 'mdast-util-math'
import { toMarkdown } from 'mdast-util-to-markdown'
import type { Seo } from '@shared/article/kind'
import type { Inline, Part, Prepared } from '../prepare/types'

export function render(report: Prepared): string {
  return report.seo ? `${frontMatterOf(report.seo)}\n${renderText(report)}` : renderText(report)
}

/** Built as a syntax tree, so that the serialiser escapes whatever in a source looks like markup. */
export function renderText({ title, masthead, parts }: Prepared): string {
  const children: RootContent[] = [
    { type: 'heading', depth: 1, children: [text(title)] },
    ...masthead.map((line) => paragraph([{ type: 'emphasis', children: [text(line)] }])),
    ...parts.flatMap(nodesOf),
  ]
  return toMarkdown({ type: 'root', children }, { bullet: '-', extensions: [gfmToMarkdown(), mathToMarkdown()] })
}

function nodesOf(part: Part): RootContent[] {
  switch (part.type) {
    case 'heading':
      return [{ type: 'heading', depth: part.level, children: [text(part.text)] }]
    case 'paragraph':
      return [paragraph(phrasesOf(part.content))]
    case 'quote': {
      const lines = [part.content, part.credit].filter((line) => line.length > 0)
      return [{ type: 'blockquote', children: lines.map((line) => paragraph(phrasesOf(line))) }]
    }
    case 'list':
      return [list(part.items.map(phrasesOf), part.ordered)]
    case 'table': {
      const rows = [part.columns.map(({ heading }) => [text(heading)]), ...part.rows.map((row) => row.map(phrasesOf))]
      return [
        {
          type: 'table',
          align: part.columns.map(({ isNumeric }) => (isNumeric ? 'right' : null)),
          children: rows.map((cells) => ({
            type: 'tableRow',
            children: cells.map((children) => ({ type: 'tableCell', children })),
          })),
        },
      ]
    }
    case 'code':
      return [{ type: 'code', value: part.text }]
    case 'math':
      return [{ type: 'math', value: inertTex(part.tex) }]
    case 'passages':
    case 'references': {
      const items = part.entries.map(({ number, content }) => [
        ...(number === null ? [] : [marker(String(number)), text(' ')]),
        ...phrasesOf(content),
      ])
      return [{ type: 'heading', depth: 2, children: [text(part.heading)] }, list(items, false)]
    }
  }
}

/** Neighbouring texts are joined, since markup split between two of them would not be escaped. */
function phrasesOf(content: Inline[]): PhrasingContent[] {
  const phrases: PhrasingContent[] = []
  for (const phrase of content.flatMap(phraseOf)) {
    const last = phrases.at(-1)
    if (last?.type === 'text' && phrase.type === 'text') last.value += phrase.value
    else phrases.push(phrase)
  }
  return phrases
}

function phraseOf(inline: Inline): PhrasingContent[] {
  switch (inline.type) {
    case 'text':
      if (inline.style === 'code') return [{ type: 'inlineCode', value: inline.text }]
      if (inline.style === 'math') return [{ type: 'inlineMath', value: withoutBars(inertTex(inline.text)) }]
      return [inline.style === 'plain' ? text(inline.text) : { type: inline.style, children: [text(inline.text)] }]
    case 'link':
      return [{ type: 'link', url: inline.url, children: [text(inline.text)] }]
    case 'jump':
    case 'label':
    case 'aside':
      return [text(inline.text)]
    case 'flag':
      return [marker(inline.text)]
    case 'numbers':
      return [text(' '), marker(inline.passages.map(({ number }) => number).join(']['))]
  }
}

/** The same formula, with nothing that a reader without maths would take for a tag, a link or an image. */
function inertTex(tex: string): string {
  return tex.replaceAll('<', '\\lt ').replace(/\](?=[(:])/g, '] ')
}

/** A bar would end a table's cell. */
function withoutBars(tex: string): string {
  return tex.replaceAll('\\|', '\\Vert{}').replaceAll('|', '\\vert{}')
}

function list(items: PhrasingContent[][], ordered: boolean): List {
  return {
    type: 'list',
    ordered,
    spread: false,
    children: items.map((item) => ({ type: 'listItem', spread: false, children: [paragraph(item)] })),
  }
}

function paragraph(children: PhrasingContent[]): Paragraph {
  return { type: 'paragraph', children }
}

function text(value: string): PhrasingContent {
  return { type: 'text', value }
}

/** Unescaped, so only ever our own words. */
function marker(label: string): PhrasingContent {
  return { type: 'html', value: `[${label}]` }
}

/** YAML, as site generators read it. */
function frontMatterOf({ title, description, keywords, slug }: Seo): string {
  return [
    '---',
    `title: ${quoted(title)}`,
    `description: ${quoted(description)}`,
    `keywords: [${keywords.map(quoted).join(', ')}]`,
    `slug: ${quoted(slug)}`,
    '---',
    '',
  ].join('\n')
}

/**
 * A JSON string is a YAML one, and stays a string where `no` or `2024` would not. A reader that knows no front matter
 * takes it for Markdown, so what could begin a tag, a link or an image is escaped too.
 */
function quoted(text: string): string {
  return JSON.stringify(text).replace(/[<[\]]/g, (sign) => `\\x${sign.charCodeAt(0).toString(16)}`)
}
