import { Parser } from 'htmlparser2'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { createMeter, DEEPEST_NESTING, MEGABYTE, tooDeep } from '../../limits'

/** That are held at once. A 2,000-page Word document has about two million. */
const MOST_ELEMENTS = 6_000_000

/** Names are without their prefix, which each writer may choose. */
export interface XmlElement {
  name: string
  attributes: Partial<Record<string, string>>
  children: XmlNode[]
}
export type XmlNode = XmlElement | string

/** Elements named here are handed over as they close and left out of the tree, so that a large sheet fits in memory. */
export type Consumers = ReadonlyMap<string, (element: XmlElement) => void>

/** The root element. Entities that a document defines for itself are never expanded. */
export function parseXml(bytes: Uint8Array, consumers: Consumers = new Map()): XmlElement {
  const top: XmlElement = { name: '', attributes: {}, children: [] }
  const open = [top]
  const count = createMeter(MOST_ELEMENTS, `holds more than ${MOST_ELEMENTS / 1e6} million elements`)
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        if (open.length > DEEPEST_NESTING) throw tooDeep()
        count(1)
        const element: XmlElement = { name: localName(name), attributes: localAttributes(attributes), children: [] }
        if (!consumers.has(element.name)) open.at(-1)?.children.push(element)
        open.push(element)
      },
      ontext: (text) => void open.at(-1)?.children.push(text),
      onclosetag() {
        const element = open.pop()
        const consume = element && consumers.get(element.name)
        if (!consume) return
        count(-sizeOf(element))
        consume(element)
      },
    },
    { xmlMode: true },
  )
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8')
  for (let start = 0; start < bytes.length; start += MEGABYTE) {
    parser.write(decoder.decode(bytes.subarray(start, start + MEGABYTE), { stream: true }))
  }
  if (open.length > 1) throw new Error('one of its parts is cut short')
  return childrenOf(top)[0] ?? top
}

export function childrenOf(parent: XmlElement | undefined, name?: string): XmlElement[] {
  return (parent?.children ?? []).filter(
    (node): node is XmlElement => typeof node !== 'string' && (name === undefined || node.name === name),
  )
}

/** Follows the first child of each name in turn. */
export function childAt(parent: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  return path.reduce((element, name) => childrenOf(element, name)[0], parent)
}

/** The outermost elements of that name, in order. */
export function findAll(parent: XmlElement | undefined, name: string): XmlElement[] {
  return childrenOf(parent).flatMap((child) => (child.name === name ? child : findAll(child, name)))
}

export function textOf(node: XmlNode | undefined): string {
  return typeof node === 'string' ? node : (node?.children.map(textOf).join('') ?? '')
}

/** A count such as a span or a repeat, which is 1 unless it says more. */
export function countOf(value: string | undefined): number {
  return Math.max(1, Number.parseInt(value ?? '') || 1)
}

function sizeOf(element: XmlElement): number {
  return element.children.reduce((sum, node) => sum + (typeof node === 'string' ? 0 : sizeOf(node)), 1)
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1)
}

/** Of `id` and `r:id`, the one with a prefix is kept: it is the link. */
function localAttributes(attributes: Record<string, string>): XmlElement['attributes'] {
  const local: XmlElement['attributes'] = {}
  for (const name in attributes) {
    if (name.includes(':')) local[localName(name)] = attributes[name]
    else local[name] ??= attributes[name]
  }
  return local
}
