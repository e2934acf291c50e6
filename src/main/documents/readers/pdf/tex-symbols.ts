/** By font, what some codes of TeX's mathematical fonts stand for. Their glyphs have names that PDFium does not know. */
const SYMBOLS: readonly [font: RegExp, signs: Readonly<Record<string, string>>][] = [
  [
    /^(?:CMEX|LMMathExtension|txex)/,
    {
      ...each('PX', '∑'),
      ...each('QY', '∏'),
      ...each('RZ', '∫'),
      ...each('pqrs', '√'),
      ...each('\0\x10\x12', '('),
      ...each('\x01\x11\x13!', ')'),
    },
  ],
  [/^(?:CMB?SY|LMMathSymbols|txsy)/, { h: '⟨', i: '⟩', k: '‖', 0: '′', b: '⌊', c: '⌋', d: '⌈', e: '⌉', 6: '\u0338' }],
  [/^MSAM/, { '|': 'ᵀ' }],
]

function each(codes: string, sign: string): Record<string, string> {
  return Object.fromEntries(Array.from(codes, (code) => [code, sign]))
}

/** The text for a code that a font does not map to Unicode. In a mathematical font a code is never the letter it looks like. */
export function unmappedText(font: string, code: string): string {
  const signs = SYMBOLS.find(([pattern]) => pattern.test(font))?.[1]
  if (signs) return signs[code] ?? ''
  return code === '\0' ? '\uFFFD' : code
}
