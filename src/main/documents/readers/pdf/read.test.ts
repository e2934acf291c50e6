import { createHash } from 'node:crypto'
import { degrees, PDFDict, PDFDocument, PDFHexString, PDFName } from 'pdf-lib'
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

  it('names a broken page and keeps the rest', async () => {
    const bytes = await edited(['One.', 'Two.', 'Three.'], (pdf) => {
      const stream = pdf.context.stream('no zlib header', { Filter: 'FlateDecode' })
      pdf.getPage(1).node.set(PDFName.of('Contents'), pdf.context.register(stream))
    })
    expect(await documentOf('a.pdf', bytes)).toMatchObject({
      text: 'One.\n\nThree.',
      warning: 'Page 2 is damaged. Download or export the file again.',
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
