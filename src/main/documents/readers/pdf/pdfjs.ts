import { createRequire as requireFrom } from 'node:module'
import { dirname } from 'node:path'
import type { PDFDocumentLoadingTask, PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs'

const LOST_CONTENT = /invalid stream|getContentStream|getTextContent - ignoring|ignoring XObject/i

/**
 * pdf.js reads a damaged page as an empty one and says so only on the console, so `work` runs with the console's
 * warnings diverted. Its argument counts those that report lost content. One process reads one file at a time.
 */
export async function watchingForDamage<Result>(work: (losses: () => number) => Promise<Result>): Promise<Result> {
  const { warn } = console
  let losses = 0
  console.warn = (message: unknown): void => {
    if (LOST_CONTENT.test(String(message))) losses++
  }
  try {
    return await work(() => losses)
  } finally {
    console.warn = warn
  }
}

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
    verbosity: VerbosityLevel.WARNINGS,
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
