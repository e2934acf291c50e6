import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { cellsOf, columnsOf, gridOf, numberIn } from '@shared/document/cells'
import { documentOf } from '@testing/documents'
import { layOutPdf, type PlacedText } from '@testing/pdf'
import { assembleDocument } from '../assemble'
import { rowBlock } from '../reader'
import { unitIn } from './unit'

async function tablesOf(name: string, content: string | Uint8Array) {
  const document = await documentOf(name, content)
  return document.tables.map((table) => ({
    page: table.page,
    caption: table.caption,
    unit: table.unit,
    columns: columnsOf(table),
    rows: gridOf(document, table).slice(table.header.length),
  }))
}

const line = (y: number, ...cells: [number, string][]): PlacedText[] =>
  cells.map(([x, text]) => ({ text, x, y, size: 9 }))
const title = (y: number, text: string): PlacedText => ({ text, x: 220, y, size: 10, bold: true })
const figures = (y: number, label: string, ...values: string[]) =>
  line(y, [60, label], ...values.map((value, column): [number, string] => [400 + column * 70, value]))
const statement = (name: string, section: string) => [
  title(100, 'Tidewater Mills Corporation'),
  title(113, name),
  title(126, '(in millions, except par value)'),
  ...line(150, [422, 'December 31,']),
  ...figures(162, '', '2019', '2018'),
  ...line(176, [60, section]),
  ...line(190, [60, 'Cash'], [385, '$'], [400, '1,514'], [455, '$'], [470, '772']),
  ...figures(202, 'Other', '(2,337)', '2,444'),
]

describe('a statement in a PDF', () => {
  it('has its own caption, unit and header, and none from the tables before it', async () => {
    const fees = [
      ...figures(200, 'Service', 'Audit', 'Tax'),
      ...figures(212, 'Fees', '12.5', '3.1'),
      ...figures(224, 'Other', '1.5', '0.1'),
    ]
    const pages = [
      fees,
      statement('Balance Sheets', 'Assets'),
      statement('Statements of Cash Flows', 'Operating activities'),
    ]
    const head = { unit: 'in millions, except par value', columns: ['', 'December 31, › 2019', 'December 31, › 2018'] }
    expect(await tablesOf('a.pdf', await layOutPdf(pages))).toMatchObject([
      { columns: ['Service', 'Audit', 'Tax'], unit: null },
      {
        ...head,
        caption: expect.stringMatching(/Balance Sheets$/),
        rows: [
          ['Assets', '', ''],
          ['Cash', '$1,514', '$772'],
          ['Other', '(2,337)', '2,444'],
        ],
      },
      { ...head, caption: expect.stringMatching(/^(?:Tidewater Mills Corporation )?Statements of Cash Flows$/) },
    ])
  })

  it('keeps them past a page break', async () => {
    const rest = [...figures(120, 'Debt', '11,404', '12,604'), ...figures(132, 'Equity', '3,171', '1,449')]
    const [first, second] = await tablesOf('a.pdf', await layOutPdf([statement('Balance Sheets', 'Assets'), rest]))
    expect(second).toEqual({
      ...first,
      page: 2,
      rows: [
        ['Debt', '11,404', '12,604'],
        ['Equity', '3,171', '1,449'],
      ],
    })
  })

  it('is named by the sentence that introduces it, and so is the same table for another year', async () => {
    const year = (y: number, label: string) => [
      ...line(y, [440, label]),
      ...figures(y + 12, '', 'Milling', 'Baking'),
      ...figures(y + 24, 'Products', '20,319', '8,424'),
      ...figures(y + 36, 'Services', '3,374', '1,707'),
    ]
    const lead = line(180, [60, 'We have two segments. Net sales by segment were as follows (in millions):'])
    const head = { caption: 'Net sales by segment were as follows', unit: 'in millions' }
    expect(
      await tablesOf('a.pdf', await layOutPdf([[...lead, ...year(200, '2019'), ...year(270, '2018')]])),
    ).toMatchObject([
      { ...head, columns: ['', '2019 › Milling', '2019 › Baking'] },
      { ...head, columns: ['', '2018 › Milling', '2018 › Baking'] },
    ])
  })

  it('puts each figure of a header of two tiers under its own year', async () => {
    const row = (y: number, ...cells: string[]) =>
      line(y, ...cells.map((text, at): [number, string] => [at ? 200 + at * 55 : 60, text]))
    const page = [
      ...line(200, [60, 'Years ended December 31,'], [283, '2022'], [393, '2021'], [503, '2020']),
      ...row(212, '', 'Amount', 'Rate', 'Amount', 'Rate', 'Amount', 'Rate'),
      ...row(226, 'Statutory tax', '(1,054)', '21.0', '(1,057)', '21.0', '(3,039)', '21.0'),
      ...row(238, 'Settlements', '', '', '', '', '(587)', '4.1'),
    ]
    const [table] = await tablesOf('a.pdf', await layOutPdf([page]))
    expect(table?.columns.slice(1)).toEqual(
      ['2022', '2021', '2020'].flatMap((year) => [`${year} › Amount`, `${year} › Rate`]),
    )
    expect(table?.rows[1]).toEqual(['Settlements', '', '', '', '', '(587)', '4.1'])
  })

  it('takes merged and wrapped cells from the drawn grid', async () => {
    const texts = [
      ...line(212, [65, 'Part'], [280, 'Condition']),
      ...line(232, [205, 'Before'], [325, 'After']),
      ...line(252, [65, 'Wheel'], [205, 'Rotten at'], [325, 'Sound']),
      ...line(263, [205, 'The hub']),
    ]
    const rules = [
      ...[200, 240, 270].map((y) => [60, y, 440, y]),
      [200, 220, 440, 220],
      ...[60, 200, 440].map((x) => [x, 200, x, 270]),
      [320, 220, 320, 270],
    ]
    expect(await tablesOf('a.pdf', await layOutPdf([texts], { rules }))).toMatchObject([
      { columns: ['Part', 'Condition › Before', 'Condition › After'], rows: [['Wheel', 'Rotten at The hub', 'Sound']] },
    ])
  })
})

it('joins the signs and drops the spacers of a statement in HTML, and finds its header', async () => {
  const row = (...cells: string[]) =>
    `<tr>${cells.map((cell) => cell.replace(/^(?:(\d)\*)?(.*)/, '<td colspan="$1">$2</td>')).join('')}</tr>`
  const rows = [
    row('', '7*Year ended June 30,'),
    row('', '3*2023', '', '3*2022'),
    row('Sales', '$', '5,120', '', '', '$', '4,800', ''),
    row('Charge', '2*(31', ')', '', '2*(4', ')'),
  ]
  expect(
    await tablesOf('a.html', `<p>Income Statements</p><p>(In thousands)</p><table>${rows.join('')}</table>`),
  ).toEqual([
    {
      page: null,
      caption: 'Income Statements',
      unit: 'In thousands',
      columns: ['', 'Year ended June 30, › 2023', 'Year ended June 30, › 2022'],
      rows: [
        ['Sales', '$5,120', '$4,800'],
        ['Charge', '(31)', '(4)'],
      ],
    },
  ])
})

it.each([
  ['a column’s unit is not the table’s', '|Region|Sales (in millions)|Stores|\n|-|-|-|\n|North|5|640|', null],
  ['the corner’s is', '|£m|2023|2022|\n|-|-|-|\n|North|5|6|', '£m'],
  [
    'one stated for all that follows is',
    '(Dollars in millions, unless otherwise noted)\n\nWe did well this year.\n\n|A|B|\n|-|-|\n|North|$5|',
    'Dollars in millions, unless otherwise noted',
  ],
])('%s', async (_, source, unit) => {
  expect(await tablesOf('a.md', source)).toMatchObject([{ unit }])
})

it.each([
  ['$ and shares in millions, except per share amounts', '$ and shares in millions, except per share amounts'],
  ['Cash flows (Millions) (Note 1)', 'Millions'],
  ['Revenue, £’000', '£’000'],
  ['Umsatz in Mio. EUR', 'Mio. EUR'],
  ['Loans over $5 million (see note 3)', null],
  ['Millions of people moved', null],
])('finds the unit in “%s”', (text, unit) => {
  expect(unitIn(text)).toBe(unit)
})

it.each([
  ['(1,234)', -1234],
  ['$(1,234.5)', -1234.5],
  ['($31)', -31],
  ['(0.6)%', -0.6],
  ['21.0 %', 21],
  ['−80', -80],
  ['(12', null],
  ['1,23', null],
  ['10-K', null],
  ['—', null],
])('reads the cell “%s” as %s', (cell, value) => {
  expect(numberIn(cell)).toBe(value)
})

it('gives every cell’s range, whatever it holds', async () => {
  const cell = fc.constantFrom('', 'a | b', '|', 'mill', 'x y z')
  await fc.assert(
    fc.asyncProperty(fc.array(cell, { minLength: 1, maxLength: 6 }), async (cells) => {
      const { text, blocks } = assembleDocument('csv', {
        ok: true,
        title: null,
        blocks: [{ ...rowBlock(cells), row: 1 }],
      })
      const found = blocks.flatMap(cellsOf).map(({ start, end }) => text.slice(start, end))
      expect(found).toEqual(cells.slice(0, cells.findLastIndex(Boolean) + 1))
    }),
    { seed: 1 },
  )
})
