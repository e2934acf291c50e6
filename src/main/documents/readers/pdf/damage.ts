import { constants, inflateRawSync } from 'node:zlib'
import { MEGABYTE } from '../../limits'
import type { PdfFile } from './file'
import { copyOf, linksAt, linksIn, objectsOf, type Objects, type PdfObject } from './objects'

// PDFium reads a damaged page as far as it can, and says nothing. It does copy pages as they are, so a copy shows
// whether their content is whole.

/** Pages are copied in batches of about this much of the file, or of this many. */
const BATCH = { bytes: 16 * MEGABYTE, pages: 200 }
const LARGEST_CONTENT = 64 * MEGABYTE
/** Some programs write a stray word or two, at no loss. */
const MOST_STRAY_WORDS = 8
const DEEPEST_FORM = 4
const NEWLINE = Buffer.from('\n')
const FLUSH_MARK = Buffer.from([0, 0, 0xff, 0xff])

/** Tells, for pages in rising order, whether part of one has been lost. `isEmpty` is whether PDFium found nothing on it. */
export function createDamageCheck(file: PdfFile, fileBytes: number): (page: number, isEmpty: boolean) => boolean {
  const size = Math.max(1, Math.min(BATCH.pages, Math.floor((file.pageCount * BATCH.bytes) / fileBytes)))
  let batch = { first: 0, pages: [] as (PdfObject | undefined)[], objects: new Map() as Objects }
  let original: Objects | undefined

  /** A copy leaves out a link to an object that is missing, which makes the page look blank. */
  function hadContent(page: number): boolean {
    original ??= fileBytes > BATCH.bytes ? new Map() : objectsOf(file.pdfium, file.handle)
    const number = file.pdfium.api.EPDFDoc_GetPageObjectNumberByIndex(file.handle, page - 1)
    return linksAt(original.get(String(number)), 'Contents').length > 0
  }

  return (page, isEmpty) => {
    if (isEmpty && !file.pdfium.api.FPDF_DocumentHasValidCrossReferenceTable(file.handle)) return true
    if (page >= batch.first + batch.pages.length) {
      const count = Math.min(size, file.pageCount - page + 1)
      batch = { first: page, ...copyOf(file.pdfium, file.handle, page, count) }
    }
    const { objects } = batch
    const own = batch.pages[page - batch.first]
    if (!own) return false
    const parts = linksAt(own, 'Contents').flatMap((link) => {
      const object = objects.get(link)
      return object?.text.startsWith('[') ? linksIn(object.text).map((inner) => objects.get(inner)) : object
    })
    if (parts.length === 0) return !isEmpty || hadContent(page)
    return isDamaged(parts, own, { objects, isEmpty, checked: new Set() }, 0)
  }
}

interface Walk {
  objects: Objects
  isEmpty: boolean
  checked: Set<PdfObject>
}

/** `parts` are the streams of a page, or the one of a form. `holder` has their resources. */
function isDamaged(parts: (PdfObject | undefined)[], holder: PdfObject, walk: Walk, depth: number): boolean {
  const { objects, isEmpty, checked } = walk
  const contents = parts.map(contentOf)
  if (contents.includes('damaged')) return true
  if (contents.includes('unknown')) return false
  const [first = NEWLINE, ...rest] = contents.filter((content) => typeof content !== 'string')
  const whole = rest.length === 0 ? first : Buffer.concat([first, ...rest.flatMap((part) => [NEWLINE, part])])
  const { isCutOff, strayWords, drawn } = syntaxOf(whole)
  if (isCutOff || strayWords > (isEmpty ? 0 : MOST_STRAY_WORDS)) return true
  if (drawn.size === 0 || depth >= DEEPEST_FORM) return false

  const resources = objects.get(linksAt(holder, 'Resources')[0] ?? '') ?? holder
  const list = objects.get(linksAt(resources, 'XObject')[0] ?? '')?.text ?? /\/XObject<<[^>]*/.exec(resources.text)?.[0]
  const links = new Map([...(list ?? '').matchAll(/(\/[^\s/]+) (\d+) 0 R/g)].map(([, name, link]) => [name, link]))
  return [...drawn].some((name) => {
    const form = objects.get(links.get(name) ?? '')
    if (!form) return isEmpty && depth === 0
    if (checked.has(form) || !form.text.includes('/Subtype/Form')) return false
    checked.add(form)
    return isDamaged([form], form, walk, depth + 1)
  })
}

/** `unknown` for a stream that is packed in some rare way, or is too large to check. */
function contentOf(object: PdfObject | undefined): Buffer | 'damaged' | 'unknown' {
  if (!object?.stream) return object?.text === 'null' ? Buffer.alloc(0) : 'damaged'
  const filters = /\/Filter ?(\[[^\]]*\]|\/\w+|\d)/.exec(object.text)?.[1]?.match(/\w+/g) ?? []
  if (object.text.includes('/Predictor')) return 'unknown'
  let content = object.stream
  for (const filter of filters) {
    if (filter === 'ASCII85Decode') content = fromAscii85(content)
    else if (filter !== 'FlateDecode') return 'unknown'
    else if (content.length > 0) {
      // Some programs leave out the checksum, or flush a stream and never end it.
      const finishFlush = content.subarray(-6).includes(FLUSH_MARK) ? constants.Z_SYNC_FLUSH : constants.Z_FINISH
      const chunkSize = Math.min(MEGABYTE, 64 + content.length * 10)
      try {
        content = inflateRawSync(content.subarray(2), { finishFlush, chunkSize, maxOutputLength: LARGEST_CONTENT })
      } catch (error) {
        return error instanceof RangeError ? 'unknown' : 'damaged'
      }
    }
  }
  return content
}

function fromAscii85(encoded: Buffer): Buffer {
  const digits = encoded
    .toString('latin1')
    .replace(/^<~|~[^]*|\s/g, '')
    .replaceAll('z', '!!!!!')
  const bytes = Buffer.alloc(Math.ceil(digits.length / 5) * 4)
  for (let at = 0; at < digits.length; at += 5) {
    const group = Buffer.from(digits.slice(at, at + 5).padEnd(5, 'u'), 'latin1')
    bytes.writeUInt32BE(group.reduce((value, digit) => value * 85 + digit - 33, 0) >>> 0, (at / 5) * 4)
  }
  return bytes.subarray(0, Math.floor((digits.length * 4) / 5))
}

// Checks the syntax of a page's drawing instructions, since PDFium skips what it cannot parse and says nothing.
// Every page goes through this, so it works on bytes, and holds a word as the number that its letters spell.
const OPERATORS = new Set(
  (
    `b B b* B* BDC BI BMC BT BX c cm CS cs d d0 d1 Do DP EI EMC ET EX f F f* G g gs h i ID j J K k l m M MP n q Q re RG rg ` +
    `ri s S SC sc SCN scn sh T* Tc Td TD Tf Tj TJ TL Tm Tr Ts Tw Tz v w W W* y ' " true false null`
  )
    .split(' ')
    .map(codeOf),
)
const [BT, ET, BX, EX, DO, ID] = ['BT', 'ET', 'BX', 'EX', 'Do', 'ID'].map(codeOf)
const [OPEN, CLOSE, ESCAPE, SLASH, PERCENT, LESS, GREATER] = ['(', ')', '\\', '/', '%', '<', '>'].map(codeOf)
/** A position past any content. Infinity would make every position a float, and the scan half as fast. */
const NO_END = 2 ** 30 - 1
const ENDS_WORD = setOf('\0\t\n\f\r ()<>[]{}/%')
/** Spaces, brackets, and the characters of numbers. */
const IS_SKIPPED = setOf('\0\t\n\f\r )>[]{}0123456789.+-')

interface ContentSyntax {
  /** It ends inside a string, a picture or a block of text. */
  isCutOff: boolean
  /** How many of its words are no operator. */
  strayWords: number
  /** The names of the forms and pictures that it draws. */
  drawn: Set<string>
}

function syntaxOf(content: Buffer): ContentSyntax {
  const drawn = new Set<string>()
  const { length } = content
  let at = 0
  let nameStart = 0
  let nameEnd = 0
  let strayWords = 0
  let isInText = false
  let isExtended = false
  while (at < length) {
    const first = content[at++] ?? 0
    if (IS_SKIPPED[first]) continue
    if (first === OPEN) at = endOfString(content, at)
    else if (first === PERCENT) while (at < length && content[at] !== 10 && content[at] !== 13) at++
    else if (first === LESS) at = content[at] === LESS ? at + 1 : endOfHexString(content, at)
    else {
      const start = at - 1
      let word = first
      while (at < length && !ENDS_WORD[content[at] ?? 0]) word = withLetter(word, content[at++] ?? 0)
      if (first === SLASH) {
        nameStart = start
        nameEnd = at
      } else if (word === BT || word === ET) isInText = word === BT
      else if (word === BX || word === EX) isExtended = word === BX
      else if (word === DO) drawn.add(content.toString('latin1', nameStart, nameEnd))
      else if (word === ID) at = endOfPicture(content, at)
      else if (!isExtended && !OPERATORS.has(word)) strayWords++
    }
  }
  return { isCutOff: isInText || at === NO_END, strayWords, drawn }
}

function endOfString(content: Buffer, start: number): number {
  for (let at = start, depth = 1; at < content.length; at++) {
    const byte = content[at]
    if (byte === ESCAPE) at++
    else if (byte === OPEN) depth++
    else if (byte === CLOSE && --depth === 0) return at + 1
  }
  return NO_END
}

/** Most are one glyph long, so a loop is quicker than `indexOf`. */
function endOfHexString(content: Buffer, start: number): number {
  for (let at = start; at < content.length; at++) if (content[at] === GREATER) return at + 1
  return NO_END
}

/** A picture's bytes may spell its closing word by chance, but text is unlikely to follow then. */
function endOfPicture(content: Buffer, start: number): number {
  for (let at = content.indexOf('EI', start); at >= 0; at = content.indexOf('EI', at + 1)) {
    if (/^(?:\s[\s -~]*)?$/.test(content.toString('latin1', at + 2, at + 12))) return at + 2
  }
  return NO_END
}

function withLetter(word: number, letter: number): number {
  return ((word << 8) | letter) & 0x3fffffff
}

function codeOf(word: string): number {
  return Buffer.from(word).reduce(withLetter, 0)
}

function setOf(characters: string): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(characters.includes(String.fromCharCode(byte))))
}
