import { existsSync, readFileSync, statSync } from 'node:fs'
import type { Pdfium } from './pdfium'

const WINDOWS = 'C:/Windows/Fonts'
/** Fonts that cover all three languages, where macOS and the larger Linux distributions keep them. */
const GENERAL = [
  '/System/Library/Fonts/Supplemental/Arial Unicode.ttf',
  '/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc',
  '/usr/share/fonts/noto-cjk/NotoSansCJK-Regular.ttc',
  '/usr/share/fonts/google-noto-sans-cjk-fonts/NotoSansCJK-Regular.ttc',
  '/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf',
]
/** By Windows' numbers for Japanese, Korean, and simplified and traditional Chinese. */
const BY_CHARSET: Readonly<Record<number, string>> = {
  128: `${WINDOWS}/msgothic.ttc`,
  129: `${WINDOWS}/malgun.ttf`,
  134: `${WINDOWS}/simsun.ttc`,
  136: `${WINDOWS}/msjh.ttc`,
}

/** Many CJK files name a font without embedding it. PDFium has no stand-in for those, and would draw an empty page. */
export function offerSystemFonts(pdfium: Pdfium): void {
  const pathOf = (charset: number): string | undefined => {
    const own = BY_CHARSET[charset]
    return own && [own, ...GENERAL].find((path) => existsSync(path))
  }
  const nothing = (signature: string): number => pdfium.callback(signature, () => 0)
  // A font's handle is its charset.
  const mapFont = pdfium.callback('iiiiiiii', (_, _weight, _italic, charset = 0) => (pathOf(charset) ? charset : 0))
  const getFontData = pdfium.callback('iiiiii', (_, charset = 0, table, buffer = 0, length = 0) => {
    const path = pathOf(charset)
    if (!path || table !== 0) return 0
    const { size } = statSync(path)
    if (length >= size) pdfium.bytesAt(buffer, size).set(readFileSync(path))
    return size
  })
  const getFontCharset = pdfium.callback('iii', (_, charset = 0) => charset)
  // The fields of FPDF_SYSFONTINFO: version, Release, EnumFonts, MapFont, GetFont, and so on to DeleteFont.
  const fields = [1, 0, 0, mapFont, 0, getFontData, 0, getFontCharset, nothing('vii')]
  pdfium.api.FPDF_SetSystemFontInfo(pdfium.struct(...fields))
}
