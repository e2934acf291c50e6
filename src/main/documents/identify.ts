import { extname } from 'node:path'
import { FORMATS, type Format } from './formats'
import { failure } from './reader'
import type { ParseFailure } from './types'
import { detectUtf16 } from './utf16'

/** How much of a file's start tells its format. */
export const HEAD_BYTES = 1024

/** What would come out as markup if read as plain text. */
const MARKUP = /^(?:\xEF\xBB\xBF)?\s*(?:<!doctype html|<html[\s>]|<\?xml\s|\{\\rtf|%!PS)/i

/** Why a file is not worth copying or parsing, or null if it is. `head` is its first `HEAD_BYTES`. */
export function screenFile(name: string, head: Uint8Array, size: number = head.length): ParseFailure | null {
  const identity = identifyFormat(name, head, size)
  return identity.ok ? null : identity
}

/** Goes by content first; the extension only tells text formats apart. */
export function identifyFormat(
  name: string,
  head: Uint8Array,
  size: number,
): { ok: true; format: Format } | ParseFailure {
  if (head.length === 0) return failure('empty', 'The file is empty. If it is still being copied or synced, try again.')
  const start = Buffer.from(head.subarray(0, HEAD_BYTES)).toString('latin1')
  const extension = extensionOf(name)
  const signed = FORMATS.find(({ signature }) => signature?.test(start))
  const format = signed ?? FORMATS.find(({ extensions }) => extensions.includes(extension))
  if (!format) return unsupported(`The .${extension} format is not supported.`)
  if (!signed) {
    if (format.signature) {
      const found = MARKUP.test(start) ? 'holds a web page or other markup' : 'is damaged or of another format'
      return failure('damaged', `The file is named as a ${format.label} but ${found}. Download or export it again.`)
    }
    if (isBinary(head)) return unsupported('The file holds binary data, not text.')
    if (format.id !== 'html' && MARKUP.test(start)) return unsupported('The file holds a web page or other markup.')
  }
  if (size > format.maxBytes) {
    const limit = `${(format.maxBytes / 1024 / 1024).toLocaleString('en-US')} MB`
    return failure('too-large', `The file is over the limit of ${limit} for ${format.label}. Split it into parts.`)
  }
  return { ok: true, format }
}

/** What follows the last dot of "minutes 3.4" or "Dr. Who notes" is no extension. */
function extensionOf(name: string): string {
  const extension = extname(name).slice(1).toLowerCase()
  return /^(?=.*[a-z])[a-z\d+]{1,12}$/.test(extension) ? extension : ''
}

function isBinary(head: Uint8Array): boolean {
  if (detectUtf16(head)) return false
  // Tab to carriage return, and escape, occur in text; a stray control byte or two may as well.
  const controls = head.filter((byte) => byte < 9 || (byte > 13 && byte < 32 && byte !== 27)).length
  return controls > Math.max(2, head.length * 0.03)
}

function unsupported(cause: string): ParseFailure {
  const labels = new Intl.ListFormat('en').format(FORMATS.map(({ label }) => label))
  return failure('unsupported', `${cause} Footnote reads ${labels}: save a copy as one of those.`)
}
