import { isUtf8 } from 'node:buffer'
import { posix } from 'node:path'
import { decodeAs } from '../documents/decode-as'
import { FORMATS } from '../documents/formats'
import { HEAD_BYTES } from '../documents/identify'
import { Refusal } from './policy'

const EXTENSIONS: Record<string, string> = {
  'text/html': 'html',
  'application/xhtml+xml': 'html',
  'text/markdown': 'md',
  'text/x-markdown': 'md',
  'text/csv': 'csv',
  'application/csv': 'csv',
  'text/tab-separated-values': 'tsv',
  'application/json': 'txt',
}
/** Types that servers give to anything, or that the bytes have already belied. */
const VAGUE_TYPE = /^(?:|text\/plain|(?:application|binary)\/(?:octet-stream|pdf|(?:x-|force-)?download))$/
const WEB_PAGE = /^(?:\xEF\xBB\xBF)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)[\s>]/i
const BYTE_ORDER_MARK = /^(?:\xEF\xBB\xBF|\xFF\xFE|\xFE\xFF)/

export interface PageFile {
  bytes: Uint8Array<ArrayBuffer>
  fileName: string
}

/** Folds what the headers say into the bytes and a name, since a snapshot keeps nothing else. */
export function asFile(url: URL, contentType: string, bytes: Uint8Array<ArrayBuffer>): PageFile {
  if (bytes.length === 0) throw new Refusal('The site sent an empty page.')
  const start = Buffer.from(bytes.subarray(0, HEAD_BYTES)).toString('latin1')
  const signed = FORMATS.find(({ signature }) => signature?.test(start))
  if (signed) return { bytes, fileName: `page.${signed.extensions[0]}` }

  const type = /^\s*([\w.+-]{1,40}\/[\w.+-]{1,80})/.exec(contentType.toLowerCase())?.[1] ?? ''
  const extension = WEB_PAGE.test(start) ? 'html' : VAGUE_TYPE.test(type) ? textExtensionOf(url) : EXTENSIONS[type]
  if (!extension) throw new Refusal(`The address leads to a file of type ${type}, which Footnote does not read.`)
  const charset = /charset\s*=\s*["']?([\w:.-]+)/i.exec(contentType)?.[1]
  return {
    bytes: charset && !BYTE_ORDER_MARK.test(start) ? toUtf8(bytes, charset) : bytes,
    fileName: `page.${extension}`,
  }
}

function textExtensionOf({ pathname }: URL): string {
  const extension = posix.extname(pathname).slice(1).toLowerCase()
  const isText = FORMATS.some(({ signature, extensions }) => !signature && extensions.includes(extension))
  return isText && extension ? extension : 'txt'
}

/** Servers often name their default charset and not the page's, so bytes that plainly are UTF-8, or are not, win. */
function toUtf8(bytes: Uint8Array<ArrayBuffer>, charset: string): Uint8Array<ArrayBuffer> {
  try {
    const { encoding } = new TextDecoder(charset)
    const looksLikeAscii = /^(?:utf-16|iso-2022)/.test(encoding)
    if (encoding === 'utf-8' || (isUtf8(bytes) && !looksLikeAscii)) return bytes
    return new TextEncoder().encode(`\uFEFF${decodeAs(encoding, bytes)}`)
  } catch {
    // An unknown charset is left to the reader's guess.
    return bytes
  }
}
