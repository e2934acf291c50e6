import { decodeMarkup, decodeText } from '../bytes/decode'
import type { HiddenContent } from '../hidden'
import { creditsFrom } from '../identity/fields'
import { MEGABYTE, OverLimit } from '../limits'
import { failure, type Credits, type Draft, type DraftBlock } from '../reader'
import type { ParseFailure } from '../types'
import { wholeTextOf } from './html/blocks'
import { withTagsClosed } from './html/parse'
import { parseStyleSheet, type StyleRule } from './html/styles'
import { resolvePart, type Archive } from './zip/archive'
import { childAt, childrenOf, findAll, parseXml, textOf, type XmlElement } from './xml/tree'

const LARGEST_CHAPTER = 20 * MEGABYTE
/** Page and note numbers, which would join the word or figure before them. */
const MARK = /<(span|a)\s[^<>]*(?:pagebreak|noteref|class="pagenum")[^<>]*>[^<>]*<\/\1>/gi
/** It leads to a place in the same book, and not to another file. */
const LINK_TO_CHAPTER = /<a\s[^<>]*?href=["'](?![a-z]+:|#)/gi

export function read(archive: Archive, hidden: HiddenContent): Draft | ParseFailure {
  const container = parseXml(archive.read('META-INF/container.xml'))
  const path = findAll(container, 'rootfile')[0]?.attributes['full-path'] ?? 'content.opf'
  const book = parseXml(archive.read(path))
  const items = new Map(childrenOf(childAt(book, 'manifest')).map(({ attributes }) => [attributes.id, attributes]))
  const chapters = childrenOf(childAt(book, 'spine'))
    .map(({ attributes }) => items.get(attributes.idref))
    .filter((item) => item !== undefined)
    .filter((item) => !item['media-type']?.startsWith('image/') && !/\bnav\b/.test(item.properties ?? ''))
    .map(({ href = '' }) => resolvePart(path, href))
  const encrypted = encryptedParts(archive)
  if (chapters.some((chapter) => encrypted.has(chapter))) {
    return failure('unsupported', 'The book is copy-protected (DRM). Ask its seller for a copy without protection.')
  }
  const missing = chapters.filter((chapter) => !archive.has(chapter)).length
  const metadata = childAt(book, 'metadata')
  const sheets = new Map<string, StyleRule[]>()
  const sheetAt = (part: string): StyleRule[] => {
    const rules = sheets.get(part) ?? (archive.has(part) ? parseStyleSheet(decodeText(archive.read(part))) : [])
    sheets.set(part, rules)
    return rules
  }
  const blocksOf = (chapter: string): DraftBlock[] =>
    wholeTextOf(htmlOf(archive.read(chapter)), hidden, (href) => sheetAt(resolvePart(chapter, href)))
  return {
    ok: true,
    format: 'epub',
    title: textOf(findAll(metadata, 'title')[0]),
    blocks: [...new Set(chapters)].flatMap((chapter) => (archive.has(chapter) ? blocksOf(chapter) : [])),
    credits: creditsOf(metadata),
    warning: missing > 0 ? `The file lacks ${missing} of the book's ${chapters.length} parts.` : undefined,
  }
}

function htmlOf(chapter: Uint8Array): string {
  if (chapter.length > LARGEST_CHAPTER) throw new OverLimit(`has a chapter of over ${LARGEST_CHAPTER / MEGABYTE} MB`)
  return withTagsClosed(decodeMarkup(chapter)).replace(MARK, '').replace(LINK_TO_CHAPTER, '$&#')
}

/** Books without protection list their fonts here too. */
function encryptedParts(archive: Archive): Set<string> {
  const list = archive.has('META-INF/encryption.xml') ? parseXml(archive.read('META-INF/encryption.xml')) : undefined
  return new Set(findAll(list, 'CipherReference').map(({ attributes }) => resolvePart('', attributes.URI ?? '')))
}

function creditsOf(metadata: XmlElement | undefined): Credits {
  const creators = findAll(metadata, 'creator').filter(({ attributes }) => (attributes.role ?? 'aut') === 'aut')
  const date = findAll(metadata, 'date').find(({ attributes }) => /publication/.test(attributes.event ?? 'publication'))
  return creditsFrom(creators.map(textOf), textOf(date), findAll(metadata, 'identifier').map(textOf).join(' '))
}
