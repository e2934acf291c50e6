import { isUtf8 } from 'node:buffer'
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding.js'
import { detect } from 'chardetng-wasm/dist/chardetng_wasm.js'
import { encodingCalled } from '@shared/document/encodings'
import { settleEncoding } from '../choices'

const ESCAPE = 0x1b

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
  const text = legacyHookDecode(bytes, found.startsWith('utf-') ? found : settleEncoding(named ?? found))
  // Fixed-width exports pad with NUL, which the Markdown parser would turn into a visible sign.
  return text
    .replaceAll('\0', '')
    .replace(/\r{0,2}\n|[\r\u0085\u2028]/g, '\n')
    .replace(/^\uFEFF+/, '')
}
