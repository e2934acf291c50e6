import { createCanvas, ImageData, type Canvas, type Image } from '@napi-rs/canvas'
import type { Box } from '@shared/document/snapshot'
import type { Bitmap, Size } from '../../paged'

const JPEG_QUALITY = 92

export function canvasOf({ width, height, pixels }: Bitmap): Canvas {
  const canvas = createCanvas(width, height)
  const clamped = new Uint8ClampedArray(pixels.buffer, pixels.byteOffset, pixels.length)
  canvas.getContext('2d').putImageData(new ImageData(clamped, width, height), 0, 0)
  return canvas
}

export function crop(bitmap: Bitmap, [left, top, across, down]: Box): Bitmap {
  const [width, height] = [Math.ceil(across * bitmap.width), Math.ceil(down * bitmap.height)]
  const { data } = canvasOf(bitmap)
    .getContext('2d')
    .getImageData(Math.floor(left * bitmap.width), Math.floor(top * bitmap.height), width, height)
  return { width, height, pixels: new Uint8Array(data.buffer, data.byteOffset, data.length) }
}

export function encodeBitmap(bitmap: Bitmap, format: 'png' | 'jpeg'): Promise<Uint8Array> {
  const canvas = canvasOf(bitmap)
  return format === 'png' ? canvas.encode(format) : canvas.encode(format, JPEG_QUALITY)
}

/** On white, since text is often saved on a transparent ground. */
export function draw(image: Image | Canvas, { width, height }: Size, turns: number): Bitmap {
  const context = createCanvas(width, height).getContext('2d')
  context.fillStyle = 'white'
  context.fillRect(0, 0, width, height)
  context.imageSmoothingQuality = 'high'
  context.translate(width / 2, height / 2)
  context.rotate((turns * Math.PI) / 2)
  const [across, down] = turns % 2 === 0 ? [width, height] : [height, width]
  context.drawImage(image, -across / 2, -down / 2, across, down)
  const { data } = context.getImageData(0, 0, width, height)
  return { width, height, pixels: new Uint8Array(data.buffer, data.byteOffset, data.length) }
}
