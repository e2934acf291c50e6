import { isAscii, isUtf8 } from 'node:buffer'
import { decodeText } from '../../decode'
import { decodeAs } from '../../decode-as'
import { detectUtf16 } from '../../utf16'

const DECLARED_CHARSET = /<meta\s[^<>]*charset\s*=\s*["']?([\w:.-]+)|<\?xml\s[^<>]*encoding=["']([\w:.-]+)/i
/** Browsers look at the first kilobyte, but start again if they meet a declaration later. */
const CHARSET_WITHIN_BYTES = 16 * 1024

/** A saved page often keeps the declaration of its original, so bytes that are plainly Unicode are taken as that. */
export function decodePage(bytes: Uint8Array): string {
  const declared = DECLARED_CHARSET.exec(Buffer.from(bytes.subarray(0, CHARSET_WITHIN_BYTES)).toString('latin1'))
  const charset = declared?.[1] ?? declared?.[2] ?? 'utf-8'
  // ISO 2022 spells other scripts in ASCII, which passes for UTF-8.
  const isEscaped = /^iso-2022/i.test(charset) && isAscii(bytes)
  const isUnicode = detectUtf16(bytes) || (isUtf8(bytes) && !isEscaped)
  if (isUnicode || /^utf/i.test(charset)) return decodeText(bytes)
  try {
    return decodeAs(charset, bytes)
  } catch {
    return decodeText(bytes)
  }
}
