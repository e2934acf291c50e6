import type { Bitmap, Size } from '../../paged'

export const FAINTEST_INK = 32
/** In pixels. A word or two has more edges than this. */
const FEWEST_EDGES = 200
const EDGE_WIDTH = 4
const MARGIN = 40
/** One pixel in so many is enough to count tones. */
const SAMPLING = 7

export interface Region extends Size {
  left: number
  top: number
}

/** A byte a pixel, from the top left. */
export interface Grey extends Size {
  pixels: Uint8Array
}

/** Quarter turns, clockwise. */
export type Turn = 0 | 1 | 2 | 3

export function greyOf({ width, height, pixels }: Bitmap): Grey {
  const grey = new Uint8Array(width * height)
  for (let index = 0, at = 0; index < grey.length; index++, at += 4) {
    grey[index] = ((pixels[at] ?? 0) * 77 + (pixels[at + 1] ?? 0) * 150 + (pixels[at + 2] ?? 0) * 29) >> 8
  }
  return { width, height, pixels: grey }
}

export function turned(image: Grey, turn: Turn): Grey {
  if (turn === 0) return image
  if (turn > 1) return turned({ ...image, pixels: image.pixels.toReversed() }, turn === 2 ? 0 : 1)
  const { width, height, pixels: source } = image
  const pixels = new Uint8Array(width * height)
  // Writing in order is several times quicker than reading in order.
  for (let x = 0, to = 0; x < width; x++) {
    for (let from = (height - 1) * width + x; from >= 0; from -= width) pixels[to++] = source[from] ?? 0
  }
  return { width: height, height: width, pixels }
}

/** The region is moved and cut to fit. */
export function cropped(image: Grey, region: Region): Grey {
  const [width, height] = [Math.min(region.width, image.width), Math.min(region.height, image.height)]
  const left = Math.max(0, Math.min(region.left, image.width - width))
  const top = Math.max(0, Math.min(region.top, image.height - height))
  const pixels = new Uint8Array(width * height)
  for (let row = 0; row < height; row++) {
    const start = (top + row) * image.width + left
    pixels.set(image.pixels.subarray(start, start + width), row * width)
  }
  return { width, height, pixels }
}

/** The part that stands out from the paper, with a margin. Null if next to nothing does, as on the back of a sheet. */
export function inkOf({ width, height, pixels }: Grey): Region | null {
  let [left, top, right, bottom, edges] = [width, height, 0, 0, 0]
  for (let y = 0; y < height; y += 2) {
    for (let x = EDGE_WIDTH, at = y * width + x; x < width; x++, at++) {
      if (Math.abs((pixels[at] ?? 0) - (pixels[at - EDGE_WIDTH] ?? 0)) < FAINTEST_INK) continue
      edges++
      if (x < left) left = x
      if (x > right) right = x
      top = Math.min(top, y)
      bottom = y
    }
  }
  if (edges < FEWEST_EDGES) return null
  left = Math.max(0, left - MARGIN)
  top = Math.max(0, top - MARGIN)
  return { left, top, width: Math.min(width, right + MARGIN) - left, height: Math.min(height, bottom + MARGIN) - top }
}

/** The commonest tone, which is the paper's, and the share of the image that is about that tone. */
export function paperOf({ pixels }: Grey): { tone: number; share: number } {
  const counts = new Uint32Array(256)
  for (let at = 0; at < pixels.length; at += SAMPLING) {
    const tone = pixels[at] ?? 0
    counts[tone] = (counts[tone] ?? 0) + 1
  }
  const near = (tone: number, reach: number): number =>
    counts.subarray(Math.max(0, tone - reach), tone + reach + 1).reduce((sum, count) => sum + count, 0)
  const weights = Array.from(counts, (count, tone) => count + near(tone, 4))
  const tone = weights.indexOf(Math.max(...weights))
  return { tone, share: (near(tone, FAINTEST_INK / 2) * SAMPLING) / pixels.length }
}
