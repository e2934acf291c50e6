import { PDFDocument, PDFHexString, PDFName } from 'pdf-lib'
import { describe, expect, it } from 'vitest'
import { docxParts, epubParts, makeZip, openDocumentParts, pptxParts } from '@testing/archives'
import { documentOf } from '@testing/documents'
import { layOutPdf, type PlacedText } from '@testing/pdf'

const PROSE =
  'The wheel turned on every ebb tide, and the miller kept a careful record of all the flour that it ground. '
const prose = (y: number): PlacedText => ({ text: PROSE.repeat(2), x: 72, y, width: 460 })
const line = (y: number, text: string, more: Partial<PlacedText> = {}): PlacedText => ({ text, x: 72, y, ...more })
const row = (y: number, ...cells: string[]) => cells.map((text, column) => line(y, text, { x: [72, 400, 480][column] }))

const word = (text, setting, value) =>
  `<w:p><w:pPr><w:${setting} w:val="${value}"/></w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`

async function outlineOf(name: string, content: string | Uint8Array) {
  return (await documentOf(name, content)).outline.map(({ level, title, page }) => [level, title, page])
}

describe('an outline', () => {
  it.each([
    ['a.md', '# Mills\n\nText.\n\n## Tides\n\nText.\n\n### Ebb\n\nText.'],
    ['a.html', '<h1>Mills</h1><p>Text.</p><h2>Tides</h2><p>Text.</p><h3><b>Ebb</b></h3><p>Text.</p>'],
    ['a.epub', makeZip(epubParts(['<h1>Mills</h1><h2>Tides</h2>', '<h3>Ebb</h3>']))],
    [
      'a.docx',
      makeZip(
        docxParts(
          word('Mills', 'pStyle', 'Heading1') + word('Tides', 'outlineLvl', 1) + word('Ebb', 'pStyle', 'Heading3'),
        ),
      ),
    ],
    [
      'a.odt',
      makeZip(openDocumentParts('text', '<h>Mills</h><h outline-level="2">Tides</h><h outline-level="3">Ebb</h>')),
    ],
  ])('has the levels that %s states', async (name, source) => {
    expect(await outlineOf(name, source)).toEqual([
      [1, 'Mills', null],
      [2, 'Tides', null],
      [3, 'Ebb', null],
    ])
  })

  it('has a deck’s slides and a workbook’s sheets', async () => {
    const slide = (title) =>
      `<p:sp><p:nvSpPr><p:ph type="title"/></p:nvSpPr><a:p><a:r><a:t>${title}</a:t></a:r></a:p></p:sp>`
    expect(await outlineOf('a.pptx', makeZip(pptxParts(['Mills', 'Tides'].map(slide))))).toEqual([
      [1, 'Mills', 1],
      [1, 'Tides', 2],
    ])
    const sheet = (name) => `<table name="${name}"><table-row><table-cell><p>Oats</p></table-cell></table-row></table>`
    const book = makeZip(openDocumentParts('spreadsheet', sheet('Mills') + sheet('Tides')))
    expect(await outlineOf('a.ods', book)).toEqual([
      [1, 'Mills', null],
      [1, 'Tides', null],
    ])
  })

  it('follows a PDF’s bookmarks, even when they form a loop', async () => {
    const pdf = await PDFDocument.load(await layOutPdf([[prose(100)], [prose(100), line(200, '2 Tides'), prose(230)]]))
    const { context } = pdf
    const [mills, tides] = [context.nextRef(), context.nextRef()]
    const mark = (title: string, page: number) => ({
      Title: PDFHexString.fromText(title),
      Dest: [pdf.getPage(page).ref, 'Fit'],
    })
    context.assign(mills, context.obj({ ...mark('Mühlen', 0), First: tides }))
    context.assign(tides, context.obj({ ...mark('Tides', 1), Next: mills }))
    pdf.catalog.set(PDFName.of('Outlines'), context.register(context.obj({ First: mills })))
    const { outline, text } = await documentOf('a.pdf', await pdf.save())
    expect(outline).toEqual([
      { level: 1, title: 'Mühlen', page: 1, start: 0 },
      { level: 2, title: 'Tides', page: 2, start: text.indexOf('2 Tides') },
    ])
  })

  it('nests by size of type and by numbering', async () => {
    const headings = [
      ['Mills', 18],
      ['1 Wheels', 14],
      ['1.1 Undershot', 11],
      ['1.1.1 Paddles', 11],
      ['1.2 Overshot', 11],
      ['Sources', 14],
    ] as const
    const page = headings.flatMap(([text, size], at) => [
      line(100 + at * 100, text, { size, bold: true }),
      prose(130 + at * 100),
    ])
    expect((await outlineOf('a.pdf', await layOutPdf([[prose(100)], page]))).map(([level]) => level)).toEqual([
      1, 2, 3, 4, 3, 2,
    ])
  })

  it('finds a filing’s parts, items, statements and notes in plain type, and not on its contents page', async () => {
    const entries = [
      ['Item 1. Business', '1'],
      ['Item 8. Financial Statements', '2'],
      ['Consolidated Balance Sheets', '3'],
      ['Note 1 - Leases', '4'],
    ]
    const pages = [
      [line(170, 'PART I'), ...entries.flatMap((cells, at) => row(200 + at * 16, ...cells))],
      [line(200, 'PART I'), line(230, 'Item 1. Business'), prose(260), line(330, 'Item 8 gives the accounts.')],
      [line(240, 'PART II'), line(270, 'Item 8. Financial Statements'), prose(300)],
      [
        line(200, 'Consolidated Balance Sheets'),
        ...row(240, 'Cash', '1,514', '772'),
        ...row(254, 'Debt', '2,337', '2,444'),
      ],
      [line(220, 'Note 1 - Leases'), prose(250)],
    ]
    expect(await outlineOf('a.pdf', await layOutPdf(pages))).toEqual([
      [1, 'PART I', 2],
      [2, 'Item 1. Business', 2],
      [1, 'PART II', 3],
      [2, 'Item 8. Financial Statements', 3],
      [3, 'Consolidated Balance Sheets', 4],
      [3, 'Note 1 - Leases', 5],
    ])
  })
})

it.each([
  ['a.md', 'Figure 1 shows the tides.\n\nFigure 1. Tides by month\n\nTable 1. Flour', 'Figure 1. Tides by month'],
  ['a.html', '<p>Text.</p><figure><img src="a.png"><figcaption>Tides by month</figcaption></figure>', 'Tides by month'],
])('knows the caption of a figure in %s', async (name, source, caption) => {
  const { blocks, text } = await documentOf(name, source)
  expect(blocks.filter(({ kind }) => kind === 'figure').map(({ start, end }) => text.slice(start, end))).toEqual([
    caption,
  ])
})

it.each([false, true])('gives a PDF’s block its box on the page as shown (sideways: %s)', async (sideways) => {
  const { blocks } = await documentOf(
    'a.pdf',
    await layOutPdf([[line(396, 'The wheel turned.', { x: 306 })]], { sideways }),
  )
  expect(blocks[0]?.box?.map((share) => share.toFixed(2))).toEqual(['0.50', '0.49', '0.14', '0.02'])
})

describe('a sentence that runs over a page break', () => {
  async function read(...bodies: string[]) {
    const pages = bodies.map((text, at) => [
      line(40, 'Harbour Report', { size: 9 }),
      line(200 + at * 20, text, { width: 460 }),
      line(600, `The ${['first', 'second', 'third'][at]} note.`, { size: 8 }),
      line(760, `${at + 1}`, { x: 300 }),
    ])
    const { text, passages, pages: ranges } = await documentOf('a.pdf', await layOutPdf(pages))
    return {
      sentences: passages.flatMap(({ page, sentences }) =>
        sentences.map(({ start, end }) => `${page}: ${text.slice(start, end)}`),
      ),
      pages: ranges.map(({ start, end }) => text.slice(start, end)),
    }
  }

  it('is one sentence without the notes and furniture, while each page keeps its own words', async () => {
    const { sentences, pages } = await read(
      `${PROSE}The owners of the`,
      'night ferry raised the fare. Nobody objected.',
    )
    expect(sentences).toEqual(
      expect.arrayContaining([
        '1: The owners of the night ferry raised the fare.',
        '2: Nobody objected.',
        '1: The first note.',
      ]),
    )
    expect(pages).toEqual([
      `Harbour Report\n\nThe first note.\n\n1\n\n${PROSE}The owners of the`,
      'night ferry raised the fare. Nobody objected.\n\nHarbour Report\n\nThe second note.\n\n2',
    ])
  })

  it('is mended at both ends of a paragraph that fills its page', async () => {
    const { sentences } = await read(`${PROSE}The har-`, `bour froze. ${PROSE}Then the`, 'ice melted.')
    expect(sentences).toEqual(expect.arrayContaining(['1: The harbour froze.', '2: Then the ice melted.']))
  })

  it('is not made of a list’s last item and the next paragraph', async () => {
    const { sentences } = await read(`${PROSE}\n\nOats and rye`, 'Nobody objected.')
    expect(sentences).toContain('2: Nobody objected.')
  })
})
