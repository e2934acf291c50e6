import { describe, expect, test } from 'vitest'
import { docxParts, makeZip } from '@testing/archives'
import { documentOf } from '@testing/documents'
import { layOutPdf, makePdf } from '@testing/pdf'
import { periodIn } from './dates'
import { withFileName } from './identity'

const PROSE = 'The cranes lift more than they did, and use less fuel to do it. '.repeat(8).trim()
const NOTHING = { title: null, authors: [], kind: null, period: null, published: null, doi: null }
const LABEL = '(Exact name of registrant as specified in its charter)'
const COMMISSION = ['UNITED STATES SECURITIES AND EXCHANGE COMMISSION', 'Washington, D.C. 20549']
const SIGNED = [
  'The registrant has duly caused this report to be signed on its behalf by the undersigned, thereunto duly authorized.',
  'HARBOUR CRANES, INC.',
  'Date: March 20, 2023',
]

function annual({ end = 'December 31, 2022', name = ['HARBOUR CRANES, INC.', LABEL], body = PROSE } = {}) {
  return [
    ...COMMISSION,
    'FORM 10-K',
    'ANNUAL REPORT PURSUANT TO SECTION 13 OR 15(d) OF THE SECURITIES EXCHANGE ACT OF 1934',
    `For the fiscal year ended ${end}`,
    'Commission file number 1-234',
    ...name,
    'Securities registered pursuant to Section 12(b) of the Act:',
    'New York Stock Exchange, Inc.',
    `Harbour Cranes, Inc. makes cranes. ${body}`,
    ...SIGNED,
  ]
}

const WRITERS = {
  txt: (lines) => lines.join('\n\n'),
  md: (lines) => lines.join('\n\n'),
  html: (lines) => lines.map((line) => `<p>${line.replaceAll('&', '&amp;')}</p>`).join(''),
  docx: (lines) =>
    makeZip(
      docxParts(lines.map((line) => `<w:p><w:r><w:t>${line.replaceAll('&', '&amp;')}</w:t></w:r></w:p>`).join('')),
    ),
  pdf: (lines) => makePdf([lines.join('\n\n')]),
}
const read = async (lines, format = 'txt') => documentOf(`a.${format}`, await WRITERS[format](lines))

describe.each(Object.keys(WRITERS))('as %s', (format) => {
  test.each([
    [
      annual(),
      {
        title: 'Harbour Cranes, Inc.: Annual report (10-K), fiscal 2022',
        authors: ['Harbour Cranes, Inc.'],
        kind: 'Annual report (10-K)',
        period: 'fiscal 2022',
        published: '2023-03-20',
      },
    ],
    [
      [...COMMISSION, 'FORM 10-Q', 'For the quarterly period ended June 30, 2023', 'Quay plc', LABEL, PROSE],
      { title: 'Quay plc: Quarterly report (10-Q), quarter ended 30 June 2023', published: null },
    ],
    [
      [...COMMISSION, 'FORM 8-K', 'Date of report: May 20, 2022 (May 18, 2022)', 'Quay plc', LABEL, PROSE],
      { title: 'Quay plc: Current report (8-K), 20 May 2022', period: null, published: '2022-05-20' },
    ],
    [
      [
        'FOR IMMEDIATE RELEASE',
        'Dover (July 20, 2023) - Quay & Dock (NYSE: QD) today announced results for the second quarter of 2023.',
        PROSE,
      ],
      {
        title: 'Quay & Dock: Earnings release, second quarter of 2023',
        authors: ['Quay & Dock'],
        published: '2023-07-20',
      },
    ],
    [
      ['Harbour Cranes Ltd', 'Annual Report 2021', PROSE],
      { title: 'Harbour Cranes Ltd: Annual report, 2021', authors: ['Harbour Cranes Ltd'], period: '2021' },
    ],
    [
      [
        'Port Authority',
        'Minutes of the board meeting',
        'Held on 4 March 2024',
        'Present: the chair and clerk.',
        PROSE,
      ],
      {
        title: 'Port Authority: Minutes of the board meeting, 4 March 2024',
        authors: ['Port Authority'],
        kind: 'Minutes',
        published: '2024-03-04',
      },
    ],
    [
      [
        'SUPPLY AGREEMENT',
        'This Supply Agreement is made on the 5th day of June, 2021 between Harbour Cranes, Inc., a Delaware ' +
          'corporation (the "Seller"), and Quay Logistics Ltd (the "Buyer"). Grid Holdings is no party to it.',
        PROSE,
      ],
      {
        title: 'SUPPLY AGREEMENT',
        authors: ['Harbour Cranes, Inc.', 'Quay Logistics Ltd'],
        kind: 'Contract',
        published: '2021-06-05',
      },
    ],
    [
      ['Engine Works', '10 July 1943', 'Dear Mr Babbage,', PROSE, 'Yours sincerely,', 'Ada Lovelace'],
      { title: 'Letter from Ada Lovelace to Mr Babbage, 10 July 1943', authors: ['Ada Lovelace'], kind: 'Letter' },
    ],
    [
      ['MEMORANDUM', 'To: All staff', 'From: Ada Lovelace', 'Date: 2 May 2020', 'Subject: New cranes', PROSE],
      { title: 'New cranes', authors: ['Ada Lovelace'], kind: 'Memo', published: '2020-05-02' },
    ],
    [['Cranes', 'Abstract', PROSE], { kind: 'Paper', period: null }],
  ])('document %# is identified by its content', async (lines, identity) => {
    expect(await read(lines, format)).toMatchObject(identity)
  })
})

describe('a filing', () => {
  test.each([
    ['has no label', ['HARBOUR CRANES, INC.', 'DELAWARE']],
    ['is a logo', [LABEL, 'Delaware']],
    ['is spaced wrongly', ['HARBOUR C RANES, INC.', LABEL]],
    ['shares a line with its label', [`HARBOUR CRANES, INC. ${LABEL}`]],
  ])('names its company when the name on the cover %s', async (_, name) => {
    expect((await read(annual({ name }))).authors).toEqual(['Harbour Cranes, Inc.'])
  })

  test.each([
    ['January 1, 2023', PROSE, 'fiscal 2022 (ended 1 January 2023)'],
    ['January 28, 2023', 'Sales rose in fiscal 2023 from fiscal 2022.', 'fiscal 2023'],
    ['January 28, 2023', 'Sales rose in fiscal 2022 from fiscal 2021.', 'fiscal 2022 (ended 28 January 2023)'],
    ['June 30, 2022', 'Sales rose from 2021.', 'fiscal 2022'],
  ])('for the year ended %s that says %j covers the year that it names', async (end, body, period) => {
    expect((await read(annual({ end, body }))).period).toBe(period)
  })

  test.each([
    [['FORM 10-K', 'For the 52 weeks ended May 1, 2020', 'quay.com, inc.', LABEL], 'quay.com, inc.', 'fiscal 2020'],
    [['FORM 10-Q', 'For the period ended: 6/7/2021', 'Quay®', LABEL], 'Quay', 'quarter ended 7 June 2021'],
    [
      [
        'FORM 10-Q',
        'For the quarter ended December 31, 2022',
        'Quay',
        LABEL,
        'See our Form 10-K for the year ended June 30, 2022.',
      ],
      'Quay',
      'quarter ended 31 December 2022 (fiscal 2023)',
    ],
    [
      ['Annual Report on Form 10-K', 'For the year ended\tFile\nJune 30, 2022\t1-23', 'Quay & Co.'],
      'Quay & Co.',
      'fiscal 2022',
    ],
  ])('with the cover %j is by %s, for %s', async (cover, company, period) => {
    expect(await read([...COMMISSION, ...cover, PROSE])).toMatchObject({ authors: [company], period })
  })

  test('is found behind the pages that a company wraps it in', async () => {
    const letter = Array.from({ length: 3 }, () => `To our shareholders\n\n${PROSE}\n\n${PROSE}\n\n${PROSE}`)
    const pages = ['Lifting higher', ...letter, annual().join('\n\n'), ...Array(12).fill(PROSE)]
    const numbered = pages.map((page, index) => page.replaceAll('fuel', `fuel${'s'.repeat(index)}`))
    expect((await documentOf('a.pdf', await makePdf(numbered))).title).toBe(
      'Harbour Cranes, Inc.: Annual report (10-K), fiscal 2022',
    )
  })

  test('does not take its title from the file’s properties or its largest type', async () => {
    const page = annual().map((text, index) => ({ text, x: 40, y: 60 + index * 30, size: index === 2 ? 20 : 8 }))
    const { title } = await documentOf('a.pdf', await layOutPdf([page.slice(0, 8)], { title: 'Form 10-K' }))
    expect(title).toMatch(/^harbour cranes, inc.: Annual report \(10-K\), fiscal 2022$/i)
  })
})

test.each([
  [
    [
      'Cranes',
      'Quay plc filed its Form 10-K for the fiscal year ended June 30, 2022 with the Securities and Exchange Commission.',
    ],
  ],
  [[...COMMISSION, 'Form 10-K for the fiscal year ended June 30, 2022', 'Dear Mr Babbage:', PROSE]],
  [['Minutes from disaster', PROSE]],
  [['The Paris Agreement', 'Talks between France and Chile went on.', PROSE]],
  [['Cranes', 'They were built on 4 March 2024 by Quay Ltd in fiscal 2024.', PROSE]],
])('%j is of no known kind, period or author', async (lines) => {
  expect(await read(lines)).toMatchObject({ kind: null, period: null, authors: [], published: null })
})

test('a reporter’s story is no earnings release', async () => {
  const story = `---\ntitle: Quay Reports Second Quarter 2023 Results\nauthor: Ada Lovelace\n---\n${PROSE}`
  expect(await documentOf('a.md', story)).toMatchObject({ kind: null, authors: ['Ada Lovelace'] })
})

test.each([
  ['Fourth-Quarter and Full-Year 2022 results', 'fourth quarter and full year 2022'],
  ['Fiscal 2023 Third Quarter results', 'third quarter of fiscal 2023'],
  ['Q2 FY24 results', 'second quarter of fiscal 2024'],
  ['fiscal 2023 results and outlook for the first quarter of 2024', 'fiscal 2023'],
  ['for the year ended 31 March 2021', 'year ended 31 March 2021'],
  ['2,023 cranes in 2021', null],
])('the period in %j is %s', (text, period) => {
  expect(periodIn(text)).toBe(period)
})

test('a file’s name fills only what the document leaves empty', () => {
  const path = '/filings/QUAY_2023Q2_10Q_2023-08-01.pdf'
  const named = { kind: 'Quarterly report (10-Q)', period: 'second quarter of 2023', published: '2023-08-01' }
  expect(withFileName(NOTHING, path)).toEqual({ ...NOTHING, ...named })
  expect(withFileName({ ...NOTHING, period: 'fiscal 2020' }, path).period).toBe('fiscal 2020')
  expect(withFileName(NOTHING, '/runs/my first 10k 2019.txt')).toEqual(NOTHING)
})
