import { expect, it } from 'vitest'
import { documentOf, outlineOf } from '@testing/documents'
import { layOutPdf, makePdf, type PlacedText } from '@testing/pdf'

const read = async (...pages: PlacedText[][]) => outlineOf('a.pdf', await layOutPdf(pages))

const COLUMNS = [
  [
    'The mill stood at the mouth of',
    'the river, where the tide filled a',
    'pond twice a day, and the mill',
    'wheel turned whenever the wa-',
  ],
  [
    'ter ran out again, so that the',
    'miller had to work at all hours',
    'of the day and night, sleeping',
    'in the loft when the pond was',
  ],
  ['filling, until the coming of the', 'railway brought cheap flour to', 'the town, and the trade came', 'to an end.'],
]
const STORY = COLUMNS.flat().join(' ').replace('wa- ', 'wa')
const placed = COLUMNS.map((lines, column) =>
  lines.map((text, row) => ({ text, x: 60 + column * 170, y: 200 + row * 14 })),
)
const across = (grid: PlacedText[][]) => grid.flat().sort((a, b) => a.y - b.y || a.x - b.x)

it.each([
  ['column by column', placed.flat()],
  ['last column first', placed.toReversed().flat()],
  ['line by line across the page', across(placed)],
])('reads columns drawn %s as one paragraph', async (_, texts) => {
  expect(await read([...texts, { text: 'The tide mill', x: 200, y: 150, size: 20 }])).toEqual([
    'heading: The tide mill',
    `paragraph: ${STORY}`,
  ])
})

it('reads a page that is turned', async () => {
  expect(await outlineOf('a.pdf', await layOutPdf([placed.flat()], { sideways: true }))).toEqual([
    `paragraph: ${STORY}`,
  ])
})

it('carries a sentence past a footnote into the next column', async () => {
  const note = { text: 'Built in 1790.', x: 60, y: 280, size: 8 }
  expect(await read([...placed.slice(0, 1).flat(), note, ...placed.slice(1).flat()])).toEqual([
    `paragraph: ${STORY}`,
    'paragraph: Built in 1790.',
  ])
})

it('separates paragraphs at a blank line', async () => {
  expect(await outlineOf('a.pdf', await makePdf([`${STORY}\n\n${STORY}`]))).toEqual(
    Array(2).fill(`paragraph: ${STORY}`),
  )
})

const TABLE = [
  ['Mill', 'North quay and harbour mill', 'South marsh and meadow mill', 'East creek'],
  ['Built', '1790', '1802', '1811'],
  ['Sacks', '40', '1,200', '7'],
].map((cells, column) => cells.map((text, row) => ({ text, x: 72 + column * 190, y: 200 + row * 14 })))

it.each([
  ['rows', across(TABLE)],
  ['columns', TABLE.flat()],
])('keeps the rows of a table drawn by %s', async (_, texts) => {
  expect(await read(texts)).toEqual([
    'header-row: Mill | Built | Sacks',
    'row: North quay and harbour mill | 1790 | 40',
    'row: South marsh and meadow mill | 1802 | 1,200',
    'row: East creek | 1811 | 7',
  ])
})

it('keeps the lines of a wrapped cell together', async () => {
  const rows = [
    ['Part', 'State', 'Cost'],
    ['Wheel', 'Rotten at\nthe hub', '900'],
    ['Gate', 'Sound', '0'],
  ]
  const texts = rows.flatMap((cells, row) =>
    cells.map((text, column) => ({ text, x: 72 + column * 120, y: 200 + row * 30 })),
  )
  expect(await read(texts)).toEqual([
    'header-row: Part | State | Cost',
    'row: Wheel | Rotten at the hub | 900',
    'row: Gate | Sound | 0',
  ])
})

const grid = (rows: string[][], top = 200): PlacedText[] =>
  rows.flatMap((cells, row) => cells.map((text, column) => ({ text, x: 72 + column * 110, y: top + row * 14 })))

it('joins a header of several lines, and keeps each value under it past empty cells and labels', async () => {
  const rows = [
    ['', 'Year', 'Sacks', 'Cost'],
    ['Mill', 'built', '(weekly)', ''],
    ['North', '1790', '40', '900'],
    ['Rebuilt', '', '', ''],
    ['South', '', '12', '15'],
    ['East', '1811', '7', '20'],
  ]
  expect(await read(grid(rows))).toEqual([
    'header-row: Mill | Year built | Sacks (weekly) | Cost',
    'row: North | 1790 | 40 | 900',
    'row: Rebuilt',
    'row: South | | 12 | 15',
    'row: East | 1811 | 7 | 20',
  ])
})

it.each([
  ['figures', ['East', '7', '20']],
  ['words', ['East', 'Sound', 'Open']],
])('gives the rows of a table of %s their header on the next page too', async (_, row) => {
  const other = (name: string) => [name, ...row.slice(1)]
  const pages = [grid([['Mill', 'Wheel', 'Gate'], row, other('West')]), grid([other('North'), other('South')], 300)]
  const { passages } = await documentOf('a.pdf', await layOutPdf(pages))
  expect(passages).toMatchObject([1, 2].map((page) => ({ page, kind: 'table', context: 'Mill | Wheel | Gate' })))
})

it('puts an accent that is drawn apart on its letter', async () => {
  const texts = [
    { text: 'The cafe', x: 72, y: 200 },
    { text: '´', x: 109.5, y: 200 },
  ]
  expect(await read(texts)).toEqual(['paragraph: The café'])
})

it('reads leaders as the gaps between cells', async () => {
  const text = 'Wheel .................... 900\nGate ....................... 15'
  expect(await read([{ text, x: 72, y: 200 }])).toEqual(['row: Wheel | 900', 'row: Gate | 15'])
})

it('knows a heading by its weight', async () => {
  expect(
    await read([
      { text: 'History', x: 72, y: 186, bold: true },
      { text: STORY, x: 72, y: 200, width: 400 },
    ]),
  ).toEqual(['heading: History', `paragraph: ${STORY}`])
})

it('keeps a note’s number out of the figure before it, and a power on its base', async () => {
  const texts = [
    { text: 'In 1790', x: 72, y: 200 },
    { text: '2', x: 109, y: 196, size: 7 },
    { text: 'it held 10', x: 116, y: 200 },
    { text: '6', x: 160.6, y: 196, size: 7 },
    { text: 'litres.', x: 168, y: 200 },
  ]
  expect(await read(texts)).toEqual(['paragraph: In 1790 ² it held 10⁶ litres.'])
})

it('marks running heads and page numbers as furniture', async () => {
  const page = (text: string, index: number) => [
    { text, x: 72, y: 200 },
    { text: `Mill survey, sheet ${index + 7}`, x: 72, y: 40 },
    { text: `${index + 1}`, x: 300, y: 760 },
  ]
  expect(await read(...['North.', 'South.'].map(page))).toEqual([
    'furniture: Mill survey, sheet 7',
    'paragraph: North.',
    'furniture: 1',
    'furniture: Mill survey, sheet 8',
    'paragraph: South.',
    'furniture: 2',
  ])
})

it('takes no sentence for furniture because it recurs', async () => {
  expect(await outlineOf('a.pdf', await makePdf(['All is well.\n\nNorth.', 'All is well.']))).toEqual([
    'paragraph: All is well.',
    'paragraph: North.',
    'paragraph: All is well.',
  ])
})

it('restores ligatures that a font gives as signs, and leaves real signs alone', async () => {
  expect(await outlineOf('a.pdf', await makePdf(['We identi!ed a di#erent !le for R&d. Done!']))).toEqual([
    'paragraph: We identified a different file for R&d. Done!',
  ])
})
