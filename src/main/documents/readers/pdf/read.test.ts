import { createHash } from 'node:crypto'
import { constants, deflateSync } from 'node:zlib'
import {
  degrees,
  type PDFContext,
  PDFDict,
  PDFDocument,
  PDFHexString,
  PDFName,
  type PDFObject,
  type PDFPage,
  PDFRef,
  StandardFonts,
} from 'pdf-lib'
import { describe, expect, it } from 'vitest'
import { documentOf, outcomeOf } from '@testing/documents'
import { layOutPdf, makePdf, scanOf } from '@testing/pdf'

async function edited(pages: string[], edit: (pdf: PDFDocument) => void | Promise<void>) {
  const pdf = await PDFDocument.load(await makePdf(pages))
  await edit(pdf)
  return pdf.save({ useObjectStreams: false })
}

function drawPicture(pdf: PDFDocument, index: number) {
  const image = { Subtype: 'Image', Width: 2, Height: 2, BitsPerComponent: 8, ColorSpace: 'DeviceGray' }
  const { node } = pdf.getPage(index)
  node.setXObject(PDFName.of('Scan'), pdf.context.register(pdf.context.stream('aaaa', image)))
  node.addContentStream(pdf.context.register(pdf.context.stream('q 612 0 0 792 0 0 cm /Scan Do Q')))
}

describe('pages', () => {
  it('has a range for every page, even a blank one', async () => {
    expect(await documentOf('a.pdf', await makePdf(['One.', '', 'Three.']))).toMatchObject({
      text: 'One.\n\nThree.',
      pages: [
        { page: 1, start: 0, end: 4 },
        { page: 2, start: 4, end: 4 },
        { page: 3, start: 6, end: 12 },
      ],
      warning: null,
    })
  })

  it('reads scanned pages whichever way they lie, names them, and keeps the rest', { timeout: 120_000 }, async () => {
    const scans = [await scanOf('The wheel turned twice a day.'), await scanOf('The gate closed at high water.')]
    const bytes = await edited(['One.', '', '', ''], async (pdf) => {
      for (const [index, scan] of scans.entries()) {
        pdf.getPage(index + 1).drawImage(await pdf.embedPng(scan), { x: 100, y: 500, width: 300, height: 100 })
      }
      pdf.getPage(2).setRotation(degrees(90))
      drawPicture(pdf, 3)
    })
    const document = await documentOf('a.pdf', bytes)
    expect(document).toMatchObject({
      text: 'One.\n\nThe wheel turned twice a day.\n\nThe gate closed at high water.',
      warning:
        'Pages 2 and 3 were read by text recognition (OCR), which can misread. Page 4 has no text that could be recognised.',
    })
    const near = (...shares: number[]) => shares.map((share) => expect.closeTo(share, 1.7))
    expect(document.scans.map(({ page, words }) => ({ page, ...words[0] }))).toEqual([
      { page: 2, text: 'The', box: near(120 / 612, 223 / 792, 20 / 612, 9 / 792) },
      { page: 3, text: 'The', box: near(560 / 792, 120 / 612, 9 / 792, 20 / 612) },
    ])
  })

  it('reads a page whose fonts give garbage by its looks', { timeout: 120_000 }, async () => {
    const bytes = await edited(['The wheel turned twice a day.'], ({ context }) => {
      const map = context.register(context.stream('1 beginbfrange <00> <FF> <E000> endbfrange'))
      for (const [, object] of context.enumerateIndirectObjects()) {
        if (object instanceof PDFDict && object.has(PDFName.of('BaseFont'))) object.set(PDFName.of('ToUnicode'), map)
      }
    })
    expect(await documentOf('a.pdf', bytes)).toMatchObject({
      text: 'The wheel turned twice a day.',
      scans: [{ page: 1 }],
    })
  })

  const START = 'BT /F 11 Tf 72 700 Td (Two.) Tj ET\n'
  const REST = Array.from({ length: 200 }, (_, line) => `q 1 0 0 1 ${line * 7} ${line} cm Q\n`).join('')
  const deflated = deflateSync(START + REST)
  const withContent = (make: (context: PDFContext, page: PDFPage) => PDFObject) =>
    edited(['One.', '', 'Three.'], async (pdf) => {
      const page = pdf.getPage(1)
      page.node.setFontDictionary(PDFName.of('F'), (await pdf.embedFont(StandardFonts.Helvetica)).ref)
      page.node.set(PDFName.of('Contents'), make(pdf.context, page))
    })
  const stream =
    (content: string | Uint8Array, dictionary = {}) =>
    (context: PDFContext) =>
      context.register(context.stream(content, dictionary))
  const FLATE = { Filter: 'FlateDecode' }

  it.each<[string, Parameters<typeof withContent>[0], string]>([
    ['cannot be unpacked', stream('no zlib header', FLATE), ''],
    ['is no drawing at all', stream('this is not a page'), ''],
    ['is missing', () => PDFRef.of(999), ''],
    ['is no stream', (context) => context.register(context.obj({ Mill: 1 })), ''],
    ['has a part missing', (context) => context.obj([stream(START)(context), PDFRef.of(999)]), 'Two.'],
    ['is cut short', stream(deflated.subarray(0, deflated.length / 2), FLATE), 'Two.'],
    ['is cut short under ASCII85', stream('GhR3C', { Filter: ['ASCII85Decode', 'FlateDecode'] }), ''],
    ['ends inside a block of text', stream(`${START}BT 72 600 Td`), 'Two.'],
    ['has a string that never ends', stream(`${START}BT (Lost Tj ET ${REST}`), 'Two.'],
    ['turns to rubbish', stream(START + '\x8f\x03 \xe1\x91x '.repeat(20)), 'Two.'],
    [
      'draws a form that cannot be unpacked',
      (context, { node }) => {
        const form = stream('no zlib header', { ...FLATE, Subtype: 'Form', BBox: [0, 0, 9, 9] })
        node.setXObject(PDFName.of('Body'), form(context))
        return stream(`${START}/Body Do`)(context)
      },
      'Two.',
    ],
  ])('names a page whose content %s, and keeps the rest', async (_, make, kept) => {
    expect(await documentOf('a.pdf', await withContent(make))).toMatchObject({
      text: ['One.', kept, 'Three.'].filter(Boolean).join('\n\n'),
      warning: 'Page 2 is damaged. Download or export the file again.',
    })
  })

  it.each<[string, Parameters<typeof withContent>[0]]>([
    ['no checksum', stream(deflated.subarray(0, -4), FLATE)],
    ['a stream that is only flushed', stream(deflateSync(START, { finishFlush: constants.Z_SYNC_FLUSH }), FLATE)],
    [
      'a block of text in two streams',
      (context) => context.obj([START.slice(0, 12), START.slice(12)].map((part) => stream(part)(context))),
    ],
    ['an inline picture', stream(`${START}BI /W 4 /H 1 /BPC 8 /CS /G ID ((\x8f( EI % (a comment`)],
  ])('sees no damage in %s', async (_, make) => {
    expect(await documentOf('a.pdf', await withContent(make))).toMatchObject({
      text: 'One.\n\nTwo.\n\nThree.',
      warning: null,
    })
  })
})

describe('failures', () => {
  it('tells a picture from a blank file', async () => {
    expect(await outcomeOf('a.pdf', await edited([''], (pdf) => drawPicture(pdf, 0)))).toMatchObject({
      cause: 'no-text',
    })
    expect(await outcomeOf('a.pdf', await makePdf(['']))).toMatchObject({ cause: 'empty' })
  })

  it('calls a file that is cut short damaged', async () => {
    expect(await outcomeOf('a.pdf', (await makePdf(['One.'])).subarray(0, 200))).toMatchObject({ cause: 'damaged' })
  })

  it('tells a missing password from a wrong one', async () => {
    const bytes = await edited(['One.'], ({ context }) => {
      const hash = PDFHexString.of(createHash('sha256').update('mill').digest('hex'))
      context.trailerInfo.ID = context.obj([hash, hash])
      context.trailerInfo.Encrypt = context.obj({ Filter: 'Standard', V: 1, R: 2, P: -4, O: hash, U: hash })
    })
    expect(await outcomeOf('a.pdf', bytes)).toMatchObject({
      cause: 'password',
      reason: expect.stringContaining('is locked'),
    })
    expect(await outcomeOf('a.pdf', bytes, 'guess')).toMatchObject({
      cause: 'password',
      reason: expect.stringContaining('is wrong'),
    })
  })
})

describe('title', () => {
  const body = { text: 'Twelve tide mills remain along the coast, and three of them still grind corn.', x: 72, y: 160 }
  const printed = { text: 'A survey of tide mills', x: 72, y: 110, size: 20 }

  it.each([
    ['Microsoft Word - x.doc', [printed, body], 'A survey of tide mills'],
    ['Quarterly sales', [printed, body], 'A survey of tide mills'],
    ['A Survey of Tide Mills', [printed, body], 'A Survey of Tide Mills'],
    ['Coastal heritage', [body], 'Coastal heritage'],
    ['draft_v2', [body], null],
  ])('weighs the declared %j against the first page', async (title, page, expected) => {
    expect((await documentOf('a.pdf', await layOutPdf([page], { title }))).title).toBe(expected)
  })
})
