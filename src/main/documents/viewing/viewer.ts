import { stat } from 'node:fs/promises'
import type { Box } from '@shared/document/snapshot'
import { codeOf, messageOf } from '@shared/errors'
import type { Paged } from '../paged'
import { failure } from '../reader'
import { crop, encodeBitmap } from '../readers/image/canvas'
import { markupOn, type Markup } from '../readers/pdf/annotations/markup'
import { areaOf, shownMatrixOf } from '../readers/pdf/drawing'
import { PdfFile } from '../readers/pdf/file'
import type { Page } from '../readers/pdf/pdfium'
import type { ParseFailure } from '../types'
import { boxOn } from '../rectangle'
import { boxesOf } from './highlight'
import type { PageViewer, ViewRequest } from './jobs'
import { openPaged } from './open'
import { wordsOfPdfPage, wordsOfScan, type Word } from './words'

type Request = ViewRequest<'pageSizes'> & { page?: number }

/** Shows pages in this process, one request at a time. The last file stays open, so that paging is quick. */
export function createViewer(): PageViewer {
  let last: { key: string; file: Paged } | null = null

  async function open({ path, password }: Request): Promise<{ ok: true; file: Paged } | ParseFailure> {
    const { size, mtimeMs } = await stat(path)
    const key = JSON.stringify([path, password, size, mtimeMs])
    if (last?.key !== key) {
      forget()
      const opened = await openPaged(path, password)
      if (!opened.ok) return opened
      last = { key, file: opened }
    }
    return { ok: true, file: last.file }
  }

  function forget(): void {
    const file = last?.file
    last = null
    file?.close()
  }

  async function using<Outcome>(
    request: Request,
    use: (file: Paged) => Outcome | Promise<Outcome>,
  ): Promise<Outcome | ParseFailure> {
    try {
      const opened = await open(request)
      if (!opened.ok) return opened
      const { pageCount } = opened.file
      if ((request.page ?? 0) > pageCount)
        return failure('empty', `There is no page ${request.page}: the file has ${pageCount}.`)
      return await use(opened.file)
    } catch (error) {
      forget()
      if (error instanceof Error && 'syscall' in error)
        return failure('crashed', `The file could not be opened (${codeOf(error)}). Try again.`)
      return failure('damaged', `The page is damaged and cannot be shown (${messageOf(error)}).`)
    }
  }

  return {
    pageSizes: (request) =>
      using(request, (file) => ({
        ok: true as const,
        sizes: Array.from({ length: file.pageCount }, (_, index) => file.sizeOf(index + 1)),
      })),

    renderPage: (request) =>
      using(request, async (file) => {
        const { page, width, region } = request
        const bitmap = region ? crop(file.render(page, width / region[2]), region) : file.render(page, width)
        // A PNG of a page takes several times as long to make, and of a scan is several times as large.
        const image = new Uint8Array(await encodeBitmap(bitmap, 'jpeg'))
        return { ok: true as const, image, mime: 'image/jpeg' as const, width: bitmap.width, height: bitmap.height }
      }),

    locate: (request) =>
      using(request, (file) => {
        const { page, pageText, scan, rects = [] } = request
        const size = file.sizeOf(page)
        const boxOf = (loaded: Page, rect: Box): Box => boxOn(size, areaOf(shownMatrixOf(loaded), ...rect))
        const read = (loaded?: Page): [Word[], Markup[], Box[][]] => [
          scan ? wordsOfScan(scan, size) : loaded ? wordsOfPdfPage(loaded) : [],
          loaded ? markupOn(loaded, shownMatrixOf(loaded)) : [],
          loaded ? rects.map((list) => list.map((rect) => boxOf(loaded, rect))) : [],
        ]
        const [words, markup, shown] = file instanceof PdfFile ? file.withPage(page, read) : read()
        return {
          ok: true as const,
          boxes: boxesOf(words, markup, pageText, request).map((box) => boxOn(size, box)),
          words: words.map((word) => ({ text: word.text, box: boxOn(size, word) })),
          rects: shown,
        }
      }),
  }
}
