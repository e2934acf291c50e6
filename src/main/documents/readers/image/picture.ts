import { loadImage } from '@napi-rs/canvas'
import { imageSize } from 'image-size'
import { fitted, type Paged, type Size } from '../../paged'
import { failure } from '../../reader'
import type { ParseFailure } from '../../types'
import { draw } from './canvas'
import { openTiff } from './tiff'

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
