import type { Scan } from '@shared/document/snapshot'
import { failure, type Draft, type ReaderInput } from '../../reader'
import type { ParseFailure } from '../../types'
import { IDEAL_PIXELS, Recogniser } from '../ocr/recogniser'
import { scannedPageOf } from '../ocr/scanned-page'
import { withAnnotations, type Annotation } from './annotations'
import { createDamageCheck } from './damage'
import { openPdf, sourceOf, type PdfFile } from './file'
import type { Layer } from './layers'
import { layOut } from './layout'
import { failureOf, warningOf, type PageState } from './page-states'
import { pageTextOf } from './page-text'
import { propertiesOf } from './properties'

const MOST_PAGES = 10_000

interface ReadPage {
  state: PageState
  layers: Layer[]
  annotations?: Annotation[]
  scan?: Scan
}

export async function read({ bytes, password, onProgress }: ReaderInput): Promise<Draft | ParseFailure> {
  const file = await openPdf(sourceOf(bytes), password)
  if (!file.ok) return file
  if (file.pageCount > MOST_PAGES) {
    const limit = MOST_PAGES.toLocaleString('en-US')
    return failure('too-large', `The PDF is over the limit of ${limit} pages. Split it into parts.`)
  }
  const pages: ReadPage[] = []
  const isDamaged = createDamageCheck(file, bytes.length)
  const recogniser = new Recogniser(onProgress)
  try {
    for (let number = 1; number <= file.pageCount; number++) {
      pages.push(await readPage(file, number, textLayerOf(file, number, isDamaged), recogniser))
      onProgress?.()
    }
  } finally {
    await recogniser.close()
  }
  const states = pages.map(({ state }) => state)
  const layout = layOut(
    pages.map(({ layers }) => layers),
    file.info('Title'),
  )
  return (
    failureOf(states, layout.blocks) ?? {
      ok: true,
      title: layout.title,
      blocks: [...Map.groupBy(layout.blocks, ({ page = 1 }) => page)].flatMap(([page, blocks]) =>
        withAnnotations(blocks, pages[page - 1]?.annotations ?? []),
      ),
      pageCount: pages.length,
      bookmarks: file.bookmarks(),
      warning: warningOf(states),
      underTitle: layout.underTitle,
      properties: propertiesOf(bytes, file.info('Author')),
      scans: pages.flatMap(({ scan }) => scan ?? []),
    }
  )
}

async function readPage(file: PdfFile, number: number, page: ReadPage, recogniser: Recogniser): Promise<ReadPage> {
  if (page.state !== 'illegible') return page
  // Scanners that take a pixel for a point make a page's stated size no guide, only its shape.
  const { width, height } = file.sizeOf(number)
  const recognition = await recogniser.recognise(file.render(number, Math.sqrt((IDEAL_PIXELS * width) / height)))
  return recognition ? { ...page, state: 'recognised', ...scannedPageOf(recognition, number) } : page
}

function textLayerOf(file: PdfFile, number: number, isDamaged: ReturnType<typeof createDamageCheck>): ReadPage {
  try {
    const { state, ...text } = file.withPage(number, pageTextOf)
    if (state === 'scanned') return { state: 'illegible', ...text }
    if (isDamaged(number, state === 'empty-stream')) return { state: 'broken', ...text }
    return { state: state === 'empty-stream' ? 'blank' : state, ...text }
  } catch {
    return { state: 'broken', layers: [] }
  }
}
