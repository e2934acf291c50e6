import { loadImage } from '@napi-rs/canvas'
import { imageSize } from 'image-size'
import UTIF, { type IFD } from 'utif2'
import { fitted, type Bitmap, type Paged, type Size } from '../../paged'
import { failure } from '../../reader'
import type { ParseFailure } from '../../types'
import { canvasOf, draw } from './canvas'

/** Above any camera's picture, and an A3 sheet at 600 dots an inch. A small file can claim far more. */
const MOST_PIXELS = 120_000_000

/** Throws if the image is damaged. */
export async function openPicture(bytes: Uint8Array): Promise<(Paged & { ok: true }) | ParseFailure> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  if (/^(?:II|MM)/.test(file.toString('latin1', 0, 2))) {
    const tiff = openTiff(file)
    const sizes = Array.from({ length: tiff.pageCount }, (_, index) => tiff.sizeOf(index + 1))
    return refusalOf(sizes) ?? { ok: true, ...tiff }
  }
  const refusal = refusalOf([imageSize(bytes)])
  if (refusal) return refusal
  const image = await loadImage(file)
  const size = { width: image.width, height: image.height }
  return {
    ok: true,
    pageCount: 1,
    sizeOf: () => size,
    render: (_, width) => draw(image, fitted(size, width), 0),
    close: () => undefined,
  }
}

function refusalOf(sizes: readonly Size[]): ParseFailure | null {
  if (sizes.every(({ width, height }) => width * height <= MOST_PIXELS)) return null
  return failure('too-large', `The image is over the limit of ${MOST_PIXELS / 1e6} megapixels. Save a smaller copy.`)
}

const TAG = { kind: 't254', width: 't256', height: 't257', orientation: 't274', xDensity: 't282', yDensity: 't283' }
/** Quarter turns clockwise, by TIFF's orientation. */
const TURNS: Readonly<Record<number, number>> = { 6: 1, 3: 2, 8: 3 }
const ENTRY_BYTES = 12

/** Throws if the file is damaged. */
function openTiff(file: Buffer): Paged {
  checkDirectories(file)
  const isThumbnail = (frame: IFD): boolean => tagOf(frame, 'kind') % 2 === 1
  const frames = UTIF.decode(file).filter(
    (frame) => tagOf(frame, 'width') * tagOf(frame, 'height') > 0 && !isThumbnail(frame),
  )
  if (frames.length === 0) throw new Error('it has no pages')

  function frameOf(page: number): IFD {
    const frame = frames[page - 1]
    if (!frame) throw new Error(`page ${page} is missing`)
    return frame
  }

  function render(page: number, width: number): Bitmap {
    // Decoding stores the pixels in the frame, where they would stay.
    const frame = { ...frameOf(page) }
    UTIF.decodeImage(file, frame)
    const canvas = canvasOf({ width: frame.width, height: frame.height, pixels: UTIF.toRGBA8(frame) })
    return draw(canvas, fitted(sizeOf(frame), width), turnsOf(frame))
  }

  return { pageCount: frames.length, sizeOf: (page) => sizeOf(frameOf(page)), render, close: () => undefined }
}

function tagOf(frame: IFD, name: keyof typeof TAG): number {
  const values = frame[TAG[name]]
  const value: unknown = Array.isArray(values) ? values[0] : 0
  return Array.isArray(value) ? Number(value[0]) / Number(value[1]) : Number(value)
}

function turnsOf(frame: IFD): number {
  return TURNS[tagOf(frame, 'orientation')] ?? 0
}

function sizeOf(frame: IFD): Size {
  // A fax's pixels are twice as tall as they are wide.
  const stretch = tagOf(frame, 'xDensity') / tagOf(frame, 'yDensity')
  const width = tagOf(frame, 'width') * (stretch > 0.2 && stretch < 1 ? 1 / stretch : 1)
  const height = tagOf(frame, 'height') * (stretch > 1 && stretch < 5 ? stretch : 1)
  return turnsOf(frame) % 2 === 0 ? { width, height } : { width: height, height: width }
}

/** The decoder believes any count and follows any link, so one wrong byte would keep it busy for minutes. */
function checkDirectories(file: Buffer): void {
  const view = new DataView(file.buffer, file.byteOffset, file.length)
  const isLittleEndian = file.toString('latin1', 0, 2) === 'II'
  const seen = new Set<number>()
  for (let at = view.getUint32(4, isLittleEndian); at !== 0; at = view.getUint32(at, isLittleEndian)) {
    if (seen.has(at)) throw new Error('its pages form a loop')
    seen.add(at)
    const end = at + 2 + view.getUint16(at, isLittleEndian) * ENTRY_BYTES
    for (at += 2; at < end; at += ENTRY_BYTES) {
      if (view.getUint32(at + 4, isLittleEndian) > file.length) throw new Error('a field is longer than the file')
    }
  }
}
