import type { Bitmap, Size } from '../../paged'

const FAINTEST_INK = 32
/** In pixels. A word or two has more edges than this. */
const FEWEST_EDGES = 200
const EDGE_WIDTH = 4
const MARGIN = 40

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
  const { width, height } = image
  const pixels = new Uint8Array(width * height)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) pixels[x * height + height - 1 - y] = image.pixels[y * width + x] ?? 0
  }
  return { width: height, height: width, pixels }
}

/** A square about a point, moved and cut to fit. */
export function cropped(image: Grey, x: number, y: number, side: number): Grey {
  const [width, height] = [Math.min(side, image.width), Math.min(side, image.height)]
  const left = Math.round(Math.max(0, Math.min(x - width / 2, image.width - width)))
  const top = Math.round(Math.max(0, Math.min(y - height / 2, image.height - height)))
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
