import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { damaged, documentOf, outcomeOf } from '@testing/documents'
import {
  bytes,
  docStreams,
  makeCompound,
  pptAtom,
  pptContainer,
  pptStreams,
  u16,
  u32,
  wide,
  xlsRecord,
  xlsStreams,
} from '@testing/legacy-office'
import { tablesIn } from '../../tables/query'
import { parseOutcomeSchema } from '../../types'

const on = (code) => bytes(u16(code), 1)
const IN_TABLE = on(0x2416)
const ROW_END = bytes(IN_TABLE, on(0x2417))
const DOC = docStreams(
  [
    ['T\r', undefined, u16(0x442c, 1)],
    ['ake 25 '],
    ['m', u16(0x4a4f, 1)],
    ['g or 10'],
    ['6', on(0x2a48)],
    [' or 10'],
    ['9', u16(0x4845, 8)],
    [' secret', on(0x083c)],
    [' never', on(0x0800)],
    [' white', bytes(u16(0x2a42), 8)],
    ['daily', on(0x0837)],
    ['\x05\r\x13 FORMCHECKBOX '],
    ['\x01', on(0x0806)],
    ['\x15 Agreed\r'],
    ['Mill\x07Sacks\x07', undefined, IN_TABLE],
    ['\x07', undefined, ROW_END],
    ['North\x071\x07', undefined, IN_TABLE],
    ['\x07', undefined, ROW_END],
  ],
  'Too much.',
  bytes(Buffer.alloc(68), u32(0xffffffff), u16(0b101, 0, 0, 0, 0, 0)),
)

const font = (name, flags = 0, colour = 8) =>
  xlsRecord(0x31, u16(200, flags, colour, 400, 0, 0, 0), name.length, 1, wide(name))
const style = (fontNumber, format = 0) => xlsRecord(0xe0, u16(fontNumber, format), Buffer.alloc(16))
const label = (row, column, text, styled = 0) => xlsRecord(0x204, u16(row, column, styled, text.length), 1, wide(text))
const PATTERN = '0.00;[Red]0.00'
const XLS = xlsStreams(
  [
    font('Arial'),
    font('Symbol'),
    font('Arial', 8),
    font('Arial', 0, 9),
    xlsRecord(0x41e, u16(164, PATTERN.length), 1, wide(PATTERN)),
    style(0),
    style(0, 164),
    style(2),
    style(3),
    // "5 mg" with its "m" in Symbol, which changes to wide characters where it runs on into the next record.
    xlsRecord(0xfc, u32(1, 1), u16(4), 8, u16(2), Buffer.from('5 ')),
    xlsRecord(0x3c, 1, wide('mg'), u16(2, 1, 3, 0)),
  ],
  [
    [
      'Mills',
      false,
      [
        ...['Mill', 'Result', 'Dose'].map((text, column) => label(0, column, text)),

        label(1, 0, 'North'),
        xlsRecord(0x27e, u16(1, 1, 1), u32((-310 << 2) | 3)),
        xlsRecord(0xfd, u16(1, 2, 0), u32(0)),

        label(2, 0, 'South', 2),
        xlsRecord(0x06, u16(2, 1, 0), u32(0, 0), u16(2), u32(0)),
        label(2, 2, 'Secret', 3),
        label(4, 0, 'East'),
        xlsRecord(0x27e, u16(4, 1, 0), u32(0x40000000)),
        label(3, 0, 'Secret'),
        xlsRecord(0x208, u16(3, 0, 0, 0, 0, 0, 0x20, 0)),

        xlsRecord(0x5d, u16(0x15, 18, 25, 7)),
        xlsRecord(0x1b6, u16(0, 0, 0, 0, 0, 7)),
        xlsRecord(0x3c, 1, wide('Closed.')),
        xlsRecord(0x1c, u16(1, 1, 0, 7)),
      ],
    ],
    ['Wages', true, [label(0, 0, 'Secret')]],
  ],
)

const box = (left, top, text, kind = 4, ...runs) =>
  pptContainer(
    0xf004,
    pptAtom(0xf010, u16(top, left, left + 90, top + 20)),
    pptContainer(
      0xf00d,
      pptAtom(0xf9f, u32(kind)),
      pptAtom(0xfa0, wide(text)),
      pptAtom(0xfa1, bytes(u32(text.length + 1), u16(0), u32(0), ...runs)),
    ),
  )
const PPT = pptStreams([
  [
    [
      box(100, 60, '5 mm wide white', 4, u32(2, 0, 1, 0x10000), u16(1), u32(6, 0, 6, 0x40000, 0xfeffffff)),
      box(0, 30, 'Repair'),
      box(100, 30, 'Build'),
      box(0, 60, 'Cheap'),
      box(0, 0, 'Options', 0),
    ],
    pptContainer(0x2ee0, pptAtom(0xfba, wide('Reviewer')), pptAtom(0xfba, wide('Check.'), 1)),
  ],
  [[box(0, 0, 'Secret')], pptAtom(0x3f9, u16(0, 0, 0, 0, 0, 4, 0, 0))],
])

const rtf = (body) =>
  String.raw`{\rtf1\ansi{\fonttbl{\f0 Times;}{\f1\fcharset2{\*\panose 05}Symbol;}{\f2\fcharset204 Arial;}{\f3\fcharset128 Mincho;}}{\colortbl;\red255\green255\blue255;\red0\green0\blue99;}{\stylesheet{\s1 heading 1;}}{\info{\author Nobody}}${body}}`
const RTF_CASES = [
  [String.raw`25 {\f1 m}g, 10{\super 6}, {\strike old}{\deleted  gone}{\v  secret}`, '25 μg, 10^6, [struck out: old]'],
  [String.raw`caf\'e9 {\f2\'e4\'e0} {\f3\'93\'8c} \u322?\uc2\u20140\'8b\'9e.`, 'café да 東 ł京.'],
  [String.raw`Seen {\cf1 white}\par\cbpat2{\cf1 on blue}`, 'Seen\n\non blue'],
  [String.raw`{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}} Yes`, '☒ Yes'],
  [String.raw`5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol"}{\fldrslt}}m`, '5 μm'],
  [String.raw`Oak{\footnote Old.}{\*\annotation Sure?}{\pict\bin2 }}ff}.`, 'Oak.\n\n[1] Old.\n\n[comment: Sure?]'],
  [String.raw`{\listtext 2.\tab}\ls1 Rent\par{\listtext\f1\'b7\tab}Grain`, '2. Rent\n\nGrain'],
  [String.raw`{\mmath{\*\moMath{\mf{\mfPr}{\mnum{\mr 1}}{\mden{\mr 2}}}}}`, '(1/2)'],
  [
    String.raw`\trowd\cellx1\cellx2\intbl Mill\cell Sacks\cell\row North\cell 1\cell\row\trowd\clvmrg\cellx1\cellx2\cell 2\cell\row`,
    'Mill | Sacks\nNorth | 1\nNorth | 2',
  ],
]

it('reads a DOC as it looks', async () => {
  expect(await documentOf('a.doc', makeCompound(DOC))).toMatchObject({
    format: 'doc',
    text: 'Take 25 μg or 10^6 or 10^9 [struck out: daily]\n\n[comment: Too much.]\n\n☒ Agreed\n\nMill | Sacks\nNorth | 1',
    warning: 'Left out as hidden: 2 words of text.',
  })
})

it('reads an XLS as it is displayed', async () => {
  const { format, text, warning, tables } = await documentOf('a.xls', makeCompound(XLS))
  expect([format, tables.length]).toEqual(['xls', 1])
  expect(text.split('\n\n')).toEqual([
    'Mills',
    'Mill | Result | Dose\nNorth | -3.10 | 5 μg\n[struck out: South] | [not calculated]\nEast | 2',
    '[comment: B2 (North): Closed.]',
  ])
  expect(warning).toMatch(/without their results.*row 4, 1 cell of the sheet “Mills”; the sheet “Wages”/)
})

it('offers an XLS to a query, with signs and without a made-up zero', async () => {
  const document = await documentOf('a.xls', makeCompound(XLS))
  const [{ columns, rows }] = tablesIn([{ name: 'a.xls', load: () => document }])
  expect(columns).toEqual(['Mill', 'Result', 'Dose'])
  expect(rows.map(([, result]) => result)).toEqual([-3.1, null, 2])
})

it('keeps an XLS’s subtotals out of its sums', async () => {
  const grid = [
    ['Mill', 'Sacks'],
    ['North', '1'],
    ['South', '2'],
    ['Subtotal', '3'],
    ['East', '4'],
  ]
  const cells = grid.flatMap((texts, row) => texts.map((text, column) => label(row, column, text)))
  const document = await documentOf('a.xls', makeCompound(xlsStreams([], [['Mills', false, cells]])))
  expect(tablesIn([{ name: 'a.xls', load: () => document }])[0].totals).toEqual([['Subtotal', 3]])
})

it('reads a PPT a slide a page, in reading order', async () => {
  expect(await documentOf('a.ppt', makeCompound(PPT))).toMatchObject({
    format: 'ppt',
    title: 'Options',
    pages: [{ page: 1 }, { page: 2 }],
    text: 'Options\n\nRepair\n\nCheap\n\nBuild\n\n5 μm wide\n\n[comment: Check.]',
    warning: 'Left out as hidden: 1 word of text; slide 2.',
  })
})

it.each(RTF_CASES)('reads the RTF %s, whatever its name', async (body, text) => {
  expect(await documentOf('a.doc', rtf(body))).toMatchObject({ format: 'rtf', text })
})

it('takes an RTF’s headings from its styles, and says when it is cut short', async () => {
  expect(await documentOf('a.rtf', rtf(String.raw`\s1 Mills\par\pard Wheels turn.`).slice(0, -4))).toMatchObject({
    title: 'Mills',
    warning: expect.stringContaining('cut short'),
  })
})

it('reads a workbook, not the document embedded in it', async () => {
  const { format } = await documentOf('a.xls', makeCompound({ ...XLS, '/MBD1/WordDocument': DOC.WordDocument }))
  expect(format).toBe('xls')
})

it.each([
  ['without a password', { EncryptedPackage: u32(0) }],
  ['without a password', { WordDocument: u16(0xa5ec, 0xc1, 0, 0, 0, 0x100) }],
  ['without a password', xlsStreams([xlsRecord(0x2f)], [])],
  ['without a password', { ...PPT, 'Current User': u32(0, 0, 0, 0xf3d1c4df) }],
  ['Word 95', { WordDocument: u16(0xa5dc, 0x68) }],
  ['Excel 95', { Book: u32(0) }],
  ['as PDF', { VisioDocument: u32(0) }],
])('refuses with the way out: %s', async (words, streams) => {
  expect(await outcomeOf('a.doc', makeCompound(streams))).toMatchObject({
    cause: 'unsupported',
    reason: expect.stringContaining(words),
  })
})

it('calls a file damaged if a chain of its sectors runs in a circle', async () => {
  const file = makeCompound(DOC)
  const folder = file.readInt32LE(48)
  file.writeInt32LE(folder, (file.readInt32LE(76) + 1) * 512 + folder * 4)
  expect(await outcomeOf('a.doc', file)).toMatchObject({ cause: 'damaged', reason: expect.stringContaining('circle') })
})

const damagedCompound = (streams) =>
  fc.oneof(
    damaged(makeCompound(streams)),
    ...Object.entries(streams).map(([name, content]) =>
      damaged(content).map((changed) => makeCompound({ ...streams, [name]: changed })),
    ),
  )

it.each([
  ['a.doc', damagedCompound(DOC)],
  ['a.xls', damagedCompound(XLS)],
  ['a.ppt', damagedCompound(PPT)],
  ['a.rtf', damaged(Buffer.from(rtf(RTF_CASES.map(([body]) => `{${body}\\par}`).join(''))))],
])('gives clean text or a reason for any damage to %s', async (name, files) => {
  await fc.assert(
    fc.asyncProperty(files, async (content) => {
      const outcome = parseOutcomeSchema.parse(await outcomeOf(name, content))
      expect(outcome.ok ? outcome.document.text : outcome.reason).toMatch(/^[\P{Cc}\n\t]+$/u)
    }),
    { seed: 1, numRuns: 60 },
  )
})
