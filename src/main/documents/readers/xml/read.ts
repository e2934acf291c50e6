import { decodeHTMLStrict, escapeUTF8 } from 'entities'
import { splitBefore } from '@shared/lists'
import { decodeMarkup } from '../../bytes/decode'
import { createTextMeter, type Meter } from '../../limits'
import type { Draft, DraftBlock, ReaderInput } from '../../reader'
import { formulaOf } from '../mathml'
import { pathTo, tableOfRecords, type Field } from '../tabular/records'
import { childAt, childrenOf, parseXml, type XmlElement, type XmlNode } from './tree'

const HEADING = /^(?:title|head|heading)$/
const PROSE = /^(?:p|para|simpara)$/

export async function read({ bytes }: ReaderInput): Promise<Draft> {
  // Publishers' schemas borrow HTML's names for signs. The entities that a file defines itself are never expanded.
  const source = decodeMarkup(bytes).replace(/&\w{2,32};/g, (name) => {
    const sign = decodeHTMLStrict(name)
    return sign === name ? name : escapeUTF8(sign)
  })
  const root = parseXml(Buffer.from(source))
  const articles = [root, ...childrenOf(root, 'article')].filter((one) => childAt(one, 'front', 'article-meta'))
  if (articles.length > 0) return (await import('./jats')).readArticles(articles)
  const blocks = blocksOf(root, 0, createTextMeter())
  return { ok: true, title: blocks.find(({ kind }) => kind === 'heading')?.text ?? null, blocks }
}

/** A list of like records is a table. Any other value is a line that starts with its element's name. */
function blocksOf(element: XmlElement, depth: number, count: Meter): DraftBlock[] {
  const { name } = element
  if (HEADING.test(name)) return [{ kind: 'heading', level: Math.max(1, depth), text: inlineTextOf(element) }]
  if (PROSE.test(name)) return [{ kind: 'paragraph', text: inlineTextOf(element) }]
  const attributes = attributesOf(element).map((field) => field.join(' '))
  const label = attributes.length > 0 ? `${name} (${attributes.join(', ')})` : name
  if (element.children.some(isWords)) return [{ kind: 'paragraph', text: `${label}: ${inlineTextOf(element)}` }]
  const runs = splitBefore(childrenOf(element), (child, [first]) => child.name !== first.name)
  const inner = runs.flatMap((run) => tableOf(run, count) ?? run.flatMap((one) => blocksOf(one, depth + 1, count)))
  return attributes.length > 0 ? [{ kind: 'paragraph', text: label }, ...inner] : inner
}

function tableOf(elements: readonly XmlElement[], count: Meter): DraftBlock[] | null {
  if (elements.length < 2) return null
  const records = elements.map((element) => fieldsOf(element, ''))
  const paths = [...new Set(records.flat().map(([path]) => path))]
  const isProse = paths.some((path) => PROSE.test(path.split('.').at(-1) ?? ''))
  return paths.length < 2 || isProse ? null : tableOfRecords(records, count)
}

function fieldsOf(element: XmlElement, path: string): Field[] {
  const attributes = attributesOf(element).map(([name, value]): Field => [pathTo(path, name), value])
  if (element.children.some(isWords)) return [...attributes, [path || element.name, inlineTextOf(element)]]
  return [...attributes, ...childrenOf(element).flatMap((child) => fieldsOf(child, pathTo(path, child.name)))]
}

/** Without those that name a schema. */
function attributesOf({ attributes }: XmlElement): Field[] {
  return Object.entries(attributes).flatMap(([name, value = '']): Field[] =>
    /^xmlns$|schemaLocation$/i.test(name) || value.startsWith('http://www.w3.org/') ? [] : [[name, value]],
  )
}

function isWords(node: XmlNode): boolean {
  return typeof node === 'string' && node.trim() !== ''
}

/** Which elements are inline is not known, so two that touch are kept apart, lest two values read as one. */
function inlineTextOf(node: XmlNode): string {
  if (typeof node === 'string') return node
  if (node.name === 'math') return formulaOf(node)
  const parts = node.children.map((child, index) => {
    const touches = typeof child === 'object' && typeof node.children[index - 1] === 'object'
    return (touches ? ' ' : '') + inlineTextOf(child)
  })
  return (/^sup(?:erscript)?$/.test(node.name) ? '^' : '') + (parts.join('') || ' ')
}
