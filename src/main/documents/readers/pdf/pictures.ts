import { crc32 } from 'node:zlib'
import { roundBox } from '@shared/document/boxes'
import type { Box, Scan } from '@shared/document/snapshot'
import type { DraftBlock } from '../../reader'
import { around, boxOn } from '../../rectangle'
import { wordsOfPdfPage } from '../../viewing/words'
import type { PictureReader } from '../ocr/pictures'
import { drawingOf, type Drawing } from './drawing'
import { renderPage, type PdfFile } from './file'
import type { Page } from './pdfium'
import type { Glyph } from './glyphs'

/** In points. A smaller picture cannot hold a sentence. */
const NARROWEST = 160
const LOWEST = 14
/** As a share of the page's height. A picture that ends within it is a letterhead. */
const TOP_MARGIN = 0.1
/** A picture under more characters is a background, or a scan that has its text already. */
const MOST_CHARACTERS = 200

/** A picture on a page that has text of its own. */
export interface PlacedPicture {
  box: Box
  key: number
  width: number
  isJpeg: boolean
  characters: number
}

/** Those that may hold text. Nothing is decoded. */
export function picturesOn(page: Page, { images }: Drawing, glyphs: readonly Glyph[]): PlacedPicture[] {
  const { pdfium } = page
  const { api, scratch } = pdfium
  // Printers cut a picture into strips.
  const joined: Drawing['images'] = []
  for (const image of images) {
    const last = joined.at(-1)
    const gap = last ? Math.min(Math.abs(image.top - last.bottom), Math.abs(image.bottom - last.top)) : Infinity
    if (last && gap + Math.abs(image.left - last.left) + Math.abs(image.right - last.right) < 1) {
      Object.assign(last, around([last, image]))
    } else joined.push({ ...image })
  }
  return joined.flatMap(({ object, ...edges }) => {
    const { left, top, right, bottom } = edges
    const box = boxOn(page, edges)
    if (box[2] * page.width < NARROWEST || box[3] * page.height < LOWEST || box[1] + box[3] < TOP_MARGIN) return []
    const characters = glyphs.filter(({ x, y }) => x > left && x < right && y > top && y < bottom).length
    if (characters > MOST_CHARACTERS) return []
    api.FPDFImageObj_GetImagePixelSize(object, scratch, scratch + 4)
    const width = (pdfium.view().getUint32(scratch, true) * box[2] * page.width) / (right - left)
    if (width < NARROWEST) return []
    const filter = api.FPDFImageObj_GetImageFilterCount(object) - 1
    const isJpeg =
      pdfium.textFrom('utf8', (buffer, size) => api.FPDFImageObj_GetImageFilter(object, filter, buffer, size)) ===
      'DCTDecode'
    const length = api.FPDFImageObj_GetImageDataRaw(object, 0, 0)
    const data = api.malloc(length)
    api.FPDFImageObj_GetImageDataRaw(object, data, length)
    // The first strips of two pictures may both be blank.
    const isCut = !images.some((image) => image.top === top && image.bottom === bottom)
    const key = crc32(pdfium.bytesAt(data, length), crc32(isCut ? `${glyphs.length} ${top}` : ''))
    api.free(data)
    return [{ box, key, width, isJpeg, characters }]
  })
}

/** What a page's pictures say, and a scan with all of the page's words, by which quotes are highlighted. */
export async function readPictures(
  file: PdfFile,
  number: number,
  pictures: readonly PlacedPicture[],
  reader: PictureReader,
): Promise<{ pictureBlocks?: DraftBlock[][]; scan?: Scan }> {
  const pictureBlocks: DraftBlock[][] = []
  const words: Scan['words'] = []
  for (const { box: region, ...picture } of pictures) {
    const text = await reader.read({
      ...picture,
      place: number,
      render: (width) =>
        file.withPage(number, (page) => {
          // The page's own text has been read already.
          for (const object of drawingOf(page).texts.keys()) page.pdfium.api.FPDFPageObj_SetIsActive(object, 0)
          return renderPage(page, width, region)
        }),
    })
    if (!text) continue
    const [left, top, across, down] = region
    const onPage = ([x, y, width, height]: Box = [0, 0, 1, 1]): Box =>
      roundBox([left + x * across, top + y * down, width * across, height * down])
    pictureBlocks.push(text.blocks.map((block) => ({ ...block, page: number, box: onPage(block.box) })))
    words.push(...text.words.map((word) => ({ ...word, box: onPage(word.box) })))
  }
  if (words.length === 0) return {}
  const own = file.withPage(number, (page) =>
    wordsOfPdfPage(page).map((word) => ({ text: word.text, box: roundBox(boxOn(page, word)) })),
  )
  return { pictureBlocks, scan: { page: number, words: [...own, ...words] } }
}

/** Each picture's blocks go after the last block above it in its column. */
export function withPictures(own: DraftBlock[], pictures: readonly DraftBlock[][] = []): DraftBlock[] {
  return pictures.reduce((blocks, picture) => {
    const [left, top, width] = picture[0]?.box ?? [0, 0, 1]
    const isAbove = ({ box, kind }: DraftBlock): boolean => !!box && box[1] < top && kind !== 'furniture'
    const isInColumn = ({ box }: DraftBlock): boolean => !!box && box[0] < left + width && box[0] + box[2] > left
    const inColumn = blocks.findLastIndex((block) => isAbove(block) && isInColumn(block))
    const last = inColumn >= 0 ? inColumn : blocks.findLastIndex(isAbove)
    // The two parts of a paragraph that a page break cuts stay last and first on their pages.
    const at = blocks[last]?.joint === undefined ? last + 1 : last
    return blocks.toSpliced(at, 0, ...picture)
  }, own)
}
