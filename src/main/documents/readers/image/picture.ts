import { loadImage } from '@napi-rs/canvas'
import { imageSize } from 'image-size'
import UTIF, { type IFD } from 'utif2'
import { fitted, type Bitmap, type Paged, type Size } from '../../paged'
import { failure } from '../../reader'
import type { ParseFailure } from '../../types'
import { canvasOf, draw } from './canvas'

/** Above any camera's picture, and an A3 sheet at 600 dots an inch. A small file can claim far more. */
const MOST_PIXELS = 120_000_000
const TAG = { kind: 't254', width: 't256', height: 't257', orientation: 't274', xDensity: 't282', yDensity: 't283' }
/** Quarter turns clockwise, by TIFF's orientation. */
const TURNS: Readonly<Record<number, number>> = { 6: 1, 3: 2, 8: 3 }

export type Picture = Paged & { ok: true }

/** Throws if the image is damaged. */
export async function openPicture(bytes: Uint8Array): Promise<Picture | ParseFailure> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  if (/^(?:II|MM)/.test(buffer.toString('latin1', 0, 2))) return openTiff(buffer)
  const refusal = refusalOf([imageSize(bytes)])
  if (refusal) return refusal
  const image = await loadImage(buffer)
  const size = { width: image.width, height: image.height }
  return {
    ok: true,
    pageCount: 1,
    sizeOf: () => size,
    render: (_, width) => draw(image, fitted(size, width), 0),
    close: () => undefined,
  }
}

function openTiff(buffer: Buffer): Picture | ParseFailure {
  const tag = (frame: IFD, name: keyof typeof TAG): number => {
    const values = frame[TAG[name]]
    const value: unknown = Array.isArray(values) ? values[0] : 0
    return Array.isArray(value) ? Number(value[0]) / Number(value[1]) : Number(value)
  }
  const storedSizeOf = (frame: IFD): Size => ({ width: tag(frame, 'width'), height: tag(frame, 'height') })
  const isThumbnail = (frame: IFD): boolean => tag(frame, 'kind') % 2 === 1
  const frames = UTIF.decode(buffer).filter(
    (frame) => tag(frame, 'width') * tag(frame, 'height') > 0 && !isThumbnail(frame),
  )
  if (frames.length === 0) throw new Error('it has no pages')

  function pageOf(page: number): { frame: IFD; size: Size; turns: number } {
    const frame = frames[page - 1]
    if (!frame) throw new Error(`page ${page} is missing`)
    const turns = TURNS[tag(frame, 'orientation')] ?? 0
    // A fax's pixels are twice as tall as they are wide.
    const stretch = tag(frame, 'xDensity') / tag(frame, 'yDensity')
    const width = tag(frame, 'width')
    const height = tag(frame, 'height') * (stretch > 0.2 && stretch < 5 ? stretch : 1)
    return { frame, turns, size: turns % 2 === 0 ? { width, height } : { width: height, height: width } }
  }

  function render(page: number, width: number): Bitmap {
    const { frame, size, turns } = pageOf(page)
    // Decoding stores the pixels in the frame, where they would stay.
    const decoded = { ...frame }
    UTIF.decodeImage(buffer, decoded)
    const canvas = canvasOf({ width: decoded.width, height: decoded.height, pixels: UTIF.toRGBA8(decoded) })
    return draw(canvas, fitted(size, width), turns)
  }

  const sizeOf = (page: number): Size => pageOf(page).size
  return (
    refusalOf(frames.map(storedSizeOf)) ?? {
      ok: true,
      pageCount: frames.length,
      sizeOf,
      render,
      close: () => undefined,
    }
  )
}

function refusalOf(sizes: readonly Size[]): ParseFailure | null {
  if (sizes.every(({ width, height }) => width * height <= MOST_PIXELS)) return null
  return failure('too-large', `The image is over the limit of ${MOST_PIXELS / 1e6} megapixels. Save a smaller copy.`)
}
