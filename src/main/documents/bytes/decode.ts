import { isUtf8 } from 'node:buffer'
import { analyse } from 'chardet'
import { decodeAs, detectUtf16 } from './encodings'

const SAMPLE_BYTES = 64 * 1024
const MULTIBYTE = ['Shift_JIS', 'EUC-JP', 'GB18030', 'Big5', 'EUC-KR']
const OTHER_ALPHABET = /^(?:windows-125[1356]|windows-874|ISO-8859-[5-8]|KOI8-R)$/

/** Text in whatever encoding it was saved, with `\n` line ends. */
export function decodeText(bytes: Uint8Array): string {
  const text = decodeAs(detectUtf16(bytes) ?? (isMostlyUtf8(bytes) ? 'utf-8' : guessLegacyEncoding(bytes)), bytes)
  // Fixed-width exports pad with NUL, which the Markdown parser would turn into a visible sign.
  return text
    .replaceAll('\0', '')
    .replace(/\r{0,2}\n|[\r\u0085\u2028]/g, '\n')
    .replace(/^\uFEFF+/, '')
}

/** A few bad bytes, as in a file cut short, do not make UTF-8 something else. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  if (isUtf8(bytes) || (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf)) return true
  const beyondAscii = new TextDecoder().decode(bytes).replace(/\p{ASCII}+/gu, '')
  return beyondAscii.replaceAll('\uFFFD', '').length > beyondAscii.length * 0.75
}

/** chardet is unsure on short files, so a guess must also decode to something that looks like writing. */
function guessLegacyEncoding(bytes: Uint8Array): string {
  const firstUnusual = bytes.findIndex((byte) => byte > 127)
  const from = Math.max(0, firstUnusual - 1024)
  const sample = bytes.subarray(from, from + SAMPLE_BYTES)
  const guesses = analyse(sample)
  const latin = Buffer.from(sample).toString('latin1')
  const unusual = latin.replace(/\p{ASCII}+/gu, '').length
  // Accents stand alone among ASCII letters; other scripts come in runs.
  const inRuns =
    latin
      .match(/(?:\P{ASCII}[@-~]?){3,}/gu)
      ?.join('')
      .replace(/\p{ASCII}+/gu, '').length ?? 0
  if (inRuns > unusual * 0.6) {
    const plausible = guesses.filter(({ name }) =>
      MULTIBYTE.includes(name) ? readsAsCjk(sample, name) : OTHER_ALPHABET.test(name) && readsAsLetters(sample, name),
    )
    const multibyte = plausible.find(({ name }) => MULTIBYTE.includes(name))
    const best = (plausible[0]?.confidence ?? 0) > 20 ? plausible[0] : (multibyte ?? plausible[0])
    if (best) return best.name
  }
  const [top] = guesses
  const western = guesses.find(({ name }) => name === 'windows-1252' || name === 'ISO-8859-1')?.confidence ?? 0
  const isClearlyEastern = top && /^(?:windows-125[04]|ISO-8859-[29])$/.test(top.name) && top.confidence > western + 10
  return isClearlyEastern && sample.length > 300 ? top.name : 'windows-1252'
}

function readsAsLetters(sample: Uint8Array, encoding: string): boolean {
  const text = new TextDecoder(encoding).decode(sample).replace(/\p{ASCII}+/gu, '')
  return text.replace(/[^\p{L}\p{M}]/gu, '').length > text.length * 0.8
}

function readsAsCjk(sample: Uint8Array, encoding: string): boolean {
  const text = new TextDecoder(encoding).decode(sample, { stream: true }).replace(/\p{ASCII}+/gu, '')
  const halfWidth = text.match(/[\uFF61-\uFF9F]/g)?.length ?? 0
  return !/[\uFFFD\p{Co}]/u.test(text) && halfWidth < text.length / 2
}
