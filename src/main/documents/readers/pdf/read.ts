import type { Scan } from '@shared/document/snapshot'
import type { HiddenContent } from '../../hidden'
import { failure, type Draft, type DraftBlock, type ReaderInput } from '../../reader'
import type { ParseFailure } from '../../types'
import { PictureReader } from '../ocr/pictures'
import { IDEAL_PIXELS, Recogniser } from '../ocr/recogniser'
import { scannedPageOf } from '../ocr/scanned-page'
import { annotate, highlightsIn, withAnnotations, type Annotation } from './annotations/annotations'
import { createDamageCheck } from './damage'
import { drawingOf } from './drawing'
import { openPdf, sourceOf, type PdfFile } from './file'
import type { Page } from './pdfium'
import type { Glyph } from './glyphs'
import { isInMargin } from './layout/furniture'
import { shareOf } from './layout/geometry'
import { layersOf, type Layer } from './layout/layers'
import { layOut } from './layout/layout'
import { failureOf, warningOf, xfaFailureOf, type PageState } from './page-states'
import { picturesOn, readPictures, withPictures, type PlacedPicture } from './pictures'
import { propertiesOf } from './properties'
import { glyphRunsOf, runOf } from './runs'
import { withStruckRuns, withStruckText } from './text/struck'
import { shownTextOf, warningsAbout, type Doubt } from './text/text-layer'

const MOST_PAGES = 10_000

interface ReadPage {
  state: PageState
  layers: Layer[]
  annotations?: Annotation[]
  scan?: Scan
  pictures?: PlacedPicture[]
  pictureBlocks?: DraftBlock[][]
  doubt?: Doubt
}

export async function read(input: ReaderInput, hidden: HiddenContent): Promise<Draft | ParseFailure> {
  const { bytes, password, onProgress } = input
  const file = await openPdf(sourceOf(bytes), password)
  if (!file.ok) return file
  if (file.pageCount > MOST_PAGES) {
    const limit = MOST_PAGES.toLocaleString('en-US')
    return failure('too-large', `The PDF is over the limit of ${limit} pages. Split it into parts.`)
  }
  const pages: ReadPage[] = []
  // The check goes through the whole file.
  const isDamaged = input.firstPages ? (): boolean => false : createDamageCheck(file, bytes.length)
  const recogniser = new Recogniser(input)
  const pictureReader = new PictureReader(recogniser)
  try {
    for (let number = 1; number <= Math.min(file.pageCount, input.firstPages ?? Infinity); number++) {
      const text = textLayerOf(file, number, isDamaged, hidden)
      const page = input.firstPages ? { ...text, pictures: [] } : await readPage(file, number, text, recogniser)
      pages.push({ ...page, ...(await readPictures(file, number, page.pictures ?? [], pictureReader)) })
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
  const blocksByPage = Map.groupBy(layout.blocks, ({ page }) => page)
  const blocks = pages
    .flatMap(({ annotations = [], pictureBlocks }, index) =>
      withAnnotations(index + 1, withPictures(blocksByPage.get(index + 1) ?? [], pictureBlocks), annotations),
    )
    .map(withStruckRuns)
  return (
    xfaFailureOf(file, blocks) ??
    // A file that shows nothing must still offer what it hides.
    (hidden.wordCount > 0 ? null : failureOf(states, blocks, recogniser.warning)) ?? {
      ok: true,
      title: layout.title && withStruckText(layout.title),
      blocks,
      highlights: highlightsIn(file, pages),
      pageCount: pages.length,
      bookmarks: file.bookmarks(),
      warning: warningOf(states, pictureReader.warning('page'), recogniser.warning, ...warningsAbout(pages, blocks)),
      isWhole:
        !pictureReader.leavesGap &&
        pages.every(({ state, doubt }) => (state === 'read' || state === 'blank') && doubt !== 'garbled'),
      underTitle: layout.underTitle.map((line) => ({ ...line, text: withStruckText(line.text) })),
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

function textLayerOf(
  file: PdfFile,
  number: number,
  isDamaged: ReturnType<typeof createDamageCheck>,
  hidden: HiddenContent,
): ReadPage {
  try {
    const { state, ...text } = file.withPage(number, (page) => pageTextOf(page, hidden))
    if (state === 'scanned') return { state: 'illegible', ...text }
    if (isDamaged(number, state === 'empty-stream')) return { state: 'broken', ...text }
    return { state: state === 'empty-stream' ? 'blank' : state, ...text }
  } catch {
    return { state: 'broken', layers: [] }
  }
}

/** A smaller picture on an otherwise empty page is a logo or an ornament. */
const SMALLEST_SCAN = 0.04
/** A scan covers the page. A figure under a running head does not, and is read only if it looks like text. */
const WHOLE_PAGE = 0.75
/** Text turned into outlines is at least a path a line; a frame and a few rules are fewer. */
const FEWEST_OUTLINES = 12

/** A page's text layer, and what to make of it. */
interface PageText {
  state: 'read' | 'blank' | 'empty-stream' | 'scanned'
  layers: Layer[]
  annotations?: Annotation[]
  pictures?: PlacedPicture[]
  doubt?: Doubt
}

function pageTextOf(page: Page, hidden: HiddenContent): PageText {
  const drawing = drawingOf(page)
  const { printed, lines, doubt } = shownTextOf(page, drawing, hidden)
  const { glyphs, annotations } = annotate(page, printed, drawing)
  if (drawing.objects === 0) return { state: 'empty-stream', layers: [], annotations }
  if (isGarbage(glyphs)) return { state: 'scanned', layers: [], annotations }
  const layers = layersOf(glyphRunsOf(glyphs).map(runOf), page, lines, drawing.fills)
  if (layers.length === 0) {
    const isScanned = drawing.imageShare > SMALLEST_SCAN || drawing.paths > FEWEST_OUTLINES
    return { state: isScanned ? 'scanned' : 'blank', layers, annotations }
  }
  // Libraries and scanners stamp a line of real text on a scan.
  const isOnlyStamped = layers.every((layer) => layer.isSlanted || layer.bands.every((band) => isInMargin(band, layer)))
  if (isOnlyStamped && drawing.imageShare > WHOLE_PAGE) return { state: 'scanned', layers, annotations }
  return { state: 'read', layers, annotations, doubt, pictures: picturesOn(page, drawing, glyphs) }
}

/** A font with no map to Unicode, or a wrong one, yields control codes, signs or shifted letters. */
function isGarbage(glyphs: readonly Glyph[]): boolean {
  const step = Math.ceil(glyphs.length / 400)
  const sample: Glyph[] = []
  for (let index = 0, glyph; (glyph = glyphs[index]); index += step) sample.push(glyph)
  const share = (pattern: RegExp): number => shareOf(sample, ({ text }) => pattern.test(text))
  if (share(/[\p{Cc}\p{Co}\uFFFD]/u) >= 0.4) return true
  // The codes of TeX's bitmap fonts happen to be ASCII.
  if (shareOf(sample, ({ isMapped }) => !isMapped) > 0.5) return share(/[a-z]/) < 0.4 && share(/[\d.,]/) < 0.6
  return sample.length > 100 && share(/[!"#$%&'*+<=>?@\\^`{}~\u00A1-\u00FF]/) > 0.5
}
