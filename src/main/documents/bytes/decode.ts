import { isUtf8 } from 'node:buffer'
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding.js'
import recogniser from 'chardet/lib/encoding/utf8.js'
import { detect } from 'chardetng-wasm/dist/chardetng_wasm.js'
import { encodingCalled } from '@shared/document/encodings'
import { settleEncoding } from '../choices'

const ESCAPE = 0x1b
/** The package is CommonJS, so the bundle's default import is all of its exports. */
const Utf8 = (recogniser as unknown as { default?: typeof recogniser }).default ?? recogniser
/** What the test gives a text with no letters beyond ASCII. */
const CONFIDENCE_IN_ASCII = 10

/**
 * Text in whatever encoding it was saved, with `\n` line ends. `declared` is the charset that the file itself names.
 * UTF-8 goes before that and before the user's choice, since a file that is saved again keeps both.
 */
export function decodeText(bytes: Uint8Array, declared: string = ''): string {
  // The detector is slow, and takes any valid UTF-8 for that, unless it has the escapes of ISO-2022-JP.
  const isPlainUtf8 = isUtf8(bytes) && !bytes.includes(ESCAPE)
  const found = getBOMEncoding(bytes) ?? (isPlainUtf8 ? 'utf-8' : detect(bytes).toLowerCase())
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  const named = encodingCalled(declared)?.replace(/^utf-16.*/, 'utf-8')
  const encoding = found.startsWith('utf-') ? found : settleEncoding(isDamagedUtf8(bytes) ? 'utf-8' : (named ?? found))
  // Fixed-width exports pad with NUL, which the Markdown parser would turn into a visible sign.
  return legacyHookDecode(bytes, encoding)
    .replaceAll('\0', '')
    .replace(/\r{0,2}\n|[\r\u0085\u2028]/g, '\n')
    .replace(/^\uFEFF+/, '')
}

/** One stray byte rules UTF-8 out for the detector. ICU's test allows one fault in more than ten good letters. */
function isDamagedUtf8(bytes: Uint8Array): boolean {
  const input = { rawInput: bytes, rawLen: bytes.length, inputBytes: bytes, inputLen: bytes.length }
  return (new Utf8().match({ ...input, byteStats: [], c1Bytes: false })?.confidence ?? 0) > CONFIDENCE_IN_ASCII
}

const DECLARED_CHARSET = /<meta\s[^<>]*charset\s*=\s*["']?([\w:.-]+)|<\?xml\s[^<>]*encoding=["']([\w:.-]+)/i
/** Browsers look at the first kilobyte, but start again if they meet a declaration later. */
const CHARSET_WITHIN_BYTES = 16 * 1024

/** HTML or XML, which may name its own charset. */
export function decodeMarkup(bytes: Uint8Array): string {
  const declared = DECLARED_CHARSET.exec(Buffer.from(bytes.subarray(0, CHARSET_WITHIN_BYTES)).toString('latin1'))
  return decodeText(bytes, declared?.[1] ?? declared?.[2])
}
