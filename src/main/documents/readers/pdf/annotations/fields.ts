import { bare } from '../../../../text/folding'
import type { Rectangle } from '../../../rectangle'
import { drawingOf, transform, type Matrix } from '../drawing'
import type { Page } from '../pdfium'
import { glyphsOf, textOfGlyphs, type Glyph } from '../glyphs'

const FIELD = { button: 1, tickBox: 2, radio: 3, dropDown: 4, list: 5, signature: 7 }
const FLAG = { password: 1 << 13, comb: 1 << 24 }
const FORMAT_EVENT = 13
/** In points: the type that a value is taken to be set in, where the file does not show it. */
const USUAL_SIZE = 11
/** In ems. */
const LETTER_WIDTH = 0.5
const LEADING = 1.15

/** PDFium knows a field's value only while its form is loaded, which also redraws the fields of a file that asks. */
export function withForm({ pdfium: { api }, document, handle }: Page, use: (form: number) => void): void {
  const callbacks = api.PDFiumExt_OpenFormFillInfo()
  const form = api.PDFiumExt_InitFormFillEnvironment(document, callbacks)
  api.FORM_OnAfterLoadPage(handle, form)
  try {
    use(form)
  } finally {
    api.FORM_OnBeforeClosePage(handle, form)
    api.PDFiumExt_ExitFormFillEnvironment(form)
    api.PDFiumExt_CloseFormFillInfo(callbacks)
  }
}

/** What a field says, and where. An empty field, a button and a password say nothing. */
export function fieldGlyphsOf(
  page: Page,
  shown: Matrix,
  widget: number,
  form: number,
  area: Rectangle,
): { text: string; glyphs: Glyph[] } {
  const { pdfium } = page
  const { api } = pdfium
  const spelt = (text: string): { text: string; glyphs: Glyph[] } => ({ text, glyphs: spreadOver(text, area) })
  const [type, flags] = [api.FPDFAnnot_GetFormFieldType(form, widget), api.FPDFAnnot_GetFormFieldFlags(form, widget)]
  if (type === FIELD.tickBox || type === FIELD.radio) return spelt(api.FPDFAnnot_IsChecked(form, widget) ? '☒' : '☐')
  if (type === FIELD.button || flags & FLAG.password) return spelt('')

  // A choice's value may be a code, and a list shows the options that were not chosen too.
  const count = type === FIELD.dropDown || type === FIELD.list ? api.FPDFAnnot_GetOptionCount(form, widget) : 0
  const chosen = Array.from({ length: count }).flatMap((_, index) =>
    api.FPDFAnnot_IsOptionSelected(form, widget, index)
      ? pdfium.textFrom('utf16le', (buffer, size) => api.FPDFAnnot_GetOptionLabel(form, widget, index, buffer, size))
      : [],
  )
  const value =
    chosen.join(', ') ||
    pdfium.textFrom('utf16le', (buffer, size) => api.FPDFAnnot_GetFormFieldValue(form, widget, buffer, size)).trim()
  if (type === FIELD.list) return spelt(value)
  // A script may show 0.15 as 15%, and a signature has only its appearance.
  const isFormatted =
    type === FIELD.signature || api.FPDFAnnot_GetFormAdditionalActionJavaScript(form, widget, FORMAT_EVENT, 0, 0) > 2
  const glyphs = appearanceOf(page, shown, widget, isFormatted && value !== '' ? undefined : value)
  return glyphs.length === 0 || flags & FLAG.comb ? spelt(value) : { text: textOfGlyphs(glyphs), glyphs }
}

/**
 * The characters that an annotation draws. If they are not the `expected` text it is drawn anew, and if they still are
 * not, as where its font lacks the letters, there are none.
 */
export function appearanceOf(page: Page, shown: Matrix, annotation: number, expected?: string): Glyph[] {
  const { api } = page.pdfium
  const says = (glyphs: Glyph[]): boolean => bare(textOfGlyphs(glyphs)) === bare(expected ?? '')
  const drawn = drawnBy(page, shown, annotation)
  if (!expected ? drawn.length > 0 || expected === '' : says(drawn)) return drawn
  if (!api.EPDFAnnot_GenerateFormFieldAP(annotation)) api.EPDFAnnot_GenerateAppearance(annotation)
  const redrawn = drawnBy(page, shown, annotation)
  return expected === undefined || says(redrawn) ? redrawn : []
}

/** PDFium reads text only from a page, so the appearance is made into one. */
function drawnBy({ pdfium }: Page, shown: Matrix, annotation: number): Glyph[] {
  const { api, scratch } = pdfium
  api.FPDFAnnot_GetRect(annotation, scratch)
  const at = (field: number): number => pdfium.view().getFloat32(scratch + field * 4, true)
  const [left, top] = [Math.min(at(0), at(2)), Math.max(at(1), at(3))]
  const document = api.EPDFAnnot_ExportAppearanceAsDocument(annotation)
  const handle = api.FPDF_LoadPage(document, 0)
  const [width, height] = [api.FPDF_GetPageWidthF(handle), api.FPDF_GetPageHeightF(handle)]
  const own = { pdfium, handle, document, number: 1, width, height }
  const glyphs = handle === 0 ? [] : glyphsOf(own, drawingOf(own)).filter(({ isHidden }) => !isHidden)
  api.FPDF_ClosePage(handle)
  api.FPDF_CloseDocument(document)
  for (const style of new Set(glyphs.map((glyph) => glyph.style))) {
    const [cos, sin] = transform([shown[0], shown[1], shown[2], shown[3], 0, 0], style.cos, -style.sin)
    Object.assign(style, { cos, sin, degrees: (Math.atan2(sin, cos) * 180) / Math.PI })
  }
  return glyphs.map((glyph) => {
    const [x, y] = transform(shown, left + glyph.x, top - glyph.y)
    return { ...glyph, x, y }
  })
}

/** Sets text in an area with letters of one width, in type small enough to fit. */
export function spreadOver(text: string, { left, top, right, bottom }: Rectangle): Glyph[] {
  const [across, down] = [right - left, bottom - top]
  const size = Math.min(USUAL_SIZE, down, Math.sqrt((across * down) / (text.length * LETTER_WIDTH * LEADING)))
  if (!(size > 0)) return []
  const isOneLine = down < 2 * LEADING * size
  const width = /^[☒☐]$/.test(text) ? across : Math.min(LETTER_WIDTH * size, isOneLine ? across / text.length : across)
  const style = { font: 'field', size, degrees: 0, cos: 1, sin: 0, order: 0, object: 0, isPainted: true }
  let [x, y] = [left, isOneLine ? (top + bottom) / 2 + size / 3 : top + size]
  return (text.match(/\S+/g) ?? []).flatMap((word) => {
    if (!isOneLine && x > left && x + word.length * width > right) [x, y] = [left, y + LEADING * size]
    const glyphs = Array.from(word, (letter, index): Glyph => {
      return { text: letter, x: x + index * width, y, width, style, space: index ? 'none' : 'drawn', isMapped: true }
    })
    x += (glyphs.length + 1 / 2) * width
    return glyphs
  })
}

export function stringOf({ pdfium }: Page, annotation: number, key: string): string {
  const name = pdfium.string(key)
  return pdfium.textFrom('utf16le', (buffer, size) =>
    pdfium.api.FPDFAnnot_GetStringValue(annotation, name, buffer, size),
  )
}
