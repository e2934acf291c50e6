import { createHash } from 'node:crypto'
import { PDFDocument, PDFHexString, PDFName } from 'pdf-lib'
import { describe, expect, it } from 'vitest'
import { documentOf, outcomeOf } from '@testing/documents'
import { layOutPdf, makePdf } from '@testing/pdf'

async function edited(pages: string[], edit: (pdf: PDFDocument) => void | Promise<void>) {
  const pdf = await PDFDocument.load(await makePdf(pages))
  await edit(pdf)
  return pdf.save({ useObjectStreams: false })
}

function drawPicture(pdf: PDFDocument, index: number) {
  const image = { Subtype: 'Image', Width: 2, Height: 2, BitsPerComponent: 8, ColorSpace: 'DeviceGray' }
  const { node } = pdf.getPage(index)
  node.setXObject(PDFName.of('Scan'), pdf.context.register(pdf.context.stream('abcd', image)))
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

  it('names the scanned pages and keeps the rest', async () => {
    const bytes = await edited(['One.', '', ''], (pdf) => [1, 2].forEach((index) => drawPicture(pdf, index)))
    expect(await documentOf('a.pdf', bytes)).toMatchObject({
      text: 'One.',
      warning: 'Pages 2 and 3 have no text layer. Text recognition (OCR) would add one.',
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
  it('tells a scan from a blank file', async () => {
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
      cause: 'locked',
      reason: expect.stringContaining('is locked'),
    })
    expect(await outcomeOf('a.pdf', bytes, 'guess')).toMatchObject({
      cause: 'locked',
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
