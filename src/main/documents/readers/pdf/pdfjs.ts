import { createRequire as requireFrom } from 'node:module'
import { dirname } from 'node:path'
import type { PDFDocumentLoadingTask, PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs'

/** Starts to open a PDF for its text. The caller destroys the task. */
export async function startLoading(bytes: Uint8Array, password: string | null): Promise<PDFDocumentLoadingTask> {
  const { getDocument, VerbosityLevel } = await import('pdfjs-dist/legacy/build/pdf.mjs')
  const home = dirname(requireFrom(import.meta.url).resolve('pdfjs-dist/package.json'))
  return getDocument({
    // pdf.js takes the buffer over, so it gets a copy.
    data: new Uint8Array(bytes),
    password: password ?? undefined,
    cMapUrl: `${home}/cmaps/`,
    standardFontDataUrl: `${home}/standard_fonts/`,
    verbosity: VerbosityLevel.ERRORS,
    // No image is ever decoded.
    maxImageSize: 1,
  })
}

/** Tells a scan from a blank page. Images are skipped, but the transform that places one remains. */
export async function drawsAnything(page: PDFPageProxy): Promise<boolean> {
  const { OPS } = await import('pdfjs-dist/legacy/build/pdf.mjs')
  const { fnArray } = await page.getOperatorList()
  return fnArray.some((operator) => operator === OPS.transform || operator === OPS.constructPath)
}
