import { constants, inflateSync } from 'node:zlib'
import type { PdfFile } from './file'

const DEFLATED_STREAM = /\/Filter\s*\/FlateDecode[^<>]*>>\s*stream\r\n/g
const SAMPLE_BYTES = 512

/**
 * PDFium reads a damaged page as an empty one, and says nothing. It does copy a page's streams as they are, decrypted,
 * so a copy of the page shows whether they can be unpacked.
 */
export function hasLostContent(file: PdfFile, page: number): boolean {
  if (!file.pdfium.api.FPDF_DocumentHasValidCrossReferenceTable(file.handle)) return true
  const copy = copyOf(file, page)
  return [...copy.toString('latin1').matchAll(DEFLATED_STREAM)].some(({ 0: opening, index }) => {
    const start = index + opening.length
    const end = Math.min(start + SAMPLE_BYTES, copy.indexOf('\r\nendstream', start))
    try {
      inflateSync(copy.subarray(start, end), { finishFlush: constants.Z_SYNC_FLUSH })
      return false
    } catch {
      return true
    }
  })
}

function copyOf({ pdfium, handle }: PdfFile, page: number): Buffer {
  const { api } = pdfium
  const copy = api.FPDF_CreateNewDocument()
  const writer = api.PDFiumExt_OpenFileWriter()
  api.FPDF_ImportPagesByIndex(copy, handle, pdfium.struct(page - 1), 1, 0)
  api.PDFiumExt_SaveAsCopy(copy, writer)
  const size = api.PDFiumExt_GetFileWriterSize(writer)
  const buffer = api.malloc(size)
  api.PDFiumExt_GetFileWriterData(writer, buffer, size)
  const bytes = Buffer.from(pdfium.bytesAt(buffer, size))
  api.free(buffer)
  api.PDFiumExt_CloseFileWriter(writer)
  api.FPDF_CloseDocument(copy)
  return bytes
}
