import { crc32 } from 'node:zlib'
import * as fc from 'fast-check'
import UTIF from 'utif2'
import { expect, it, vi } from 'vitest'
import { documentOf, outcomeOf } from '@testing/documents'
import { bitmapOf, scanOf } from '@testing/pdf'
import { parseOutcomeSchema } from '../../types'
import { canvasOf, draw, encodeBitmap } from './canvas'
import { openPicture } from './picture'

vi.setConfig({ testTimeout: 120_000 })

const TEXT = 'The wheel turned twice a day.'
const slip = await bitmapOf(TEXT)
const blank = { width: 16, height: 8, pixels: new Uint8Array(16 * 8 * 4).fill(255) }
const tiffOf = ({ pixels, width, height } = blank, tags = {}) =>
  new Uint8Array(UTIF.encodeImage(pixels, width, height, tags as UTIF.IFD))

it('reads a picture that is upside down, under any name, and says how', async () => {
  expect(await documentOf('scan.dat', await encodeBitmap(draw(canvasOf(slip), slip, 2), 'jpeg'))).toMatchObject({
    format: 'image',
    text: TEXT,
    warning: expect.stringContaining('OCR'),
    scans: [{ page: 1, words: { length: 6 } }],
  })
})

it('finds no text in a picture of something else', async () => {
  const shades = Array.from({ length: 900 }, (_, index) => crc32(String(index)) % 256)
  const pixels = Uint8Array.from(shades.flatMap((shade) => [shade, shade, shade, 255]))
  const photo = draw(canvasOf({ width: 30, height: 30, pixels }), { width: 200, height: 200 }, 0)
  expect(await outcomeOf('photo.png', await encodeBitmap(photo, 'png'))).toMatchObject({ cause: 'no-text' })
})

it.each([
  ['WebP', () => canvasOf(slip).encode('webp'), { width: 900, height: 300 }],
  ['TIFF', () => tiffOf(slip), { width: 900, height: 300 }],
  ['TIFF that asks to be turned', () => tiffOf(slip, { t274: [6] }), { width: 300, height: 900 }],
])('shows a %s', async (_, encode, size) => {
  const picture = await openPicture(await encode())
  const shown = picture.ok ? picture.render(1, size.width) : null
  expect(shown).toMatchObject(size)
  expect(shown?.pixels.some((value) => value < 64)).toBe(true)
})

it('refuses a small file that claims a huge picture', async () => {
  const png = Buffer.from(await scanOf(TEXT))
  png.writeUInt32BE(60_000, 16)
  png.writeUInt32BE(60_000, 20)
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29)
  expect(await outcomeOf('a.png', png)).toMatchObject({ cause: 'too-large' })
})

it.each([
  ['a.png', () => encodeBitmap(blank, 'png')],
  ['a.jpg', () => encodeBitmap(blank, 'jpeg')],
  ['a.webp', () => canvasOf(blank).encode('webp')],
  ['a.tif', () => tiffOf()],
])('gives a reason for any damage to %s', async (name, encode) => {
  const bytes = await encode()
  const damage = fc.tuple(fc.nat(Math.min(bytes.length, 200) - 1), fc.nat(255), fc.nat(bytes.length * 3))
  await fc.assert(
    fc.asyncProperty(damage, async ([index, value, length]) => {
      const copy = Uint8Array.from(bytes).with(index, value).subarray(0, length)
      expect(parseOutcomeSchema.parse(await outcomeOf(name, copy))).toMatchObject({ ok: false })
    }),
    { seed: 1, numRuns: 20 },
  )
})
