import { expect, test } from 'vitest'
import { lettersFor } from '@shared/format/words'
import type { Citation } from '@shared/report/schema'
import { prepared, reportCiting } from '@testing/export'
import { sentence } from '@testing/long-report'
import { citedTablesOf } from './cited-tables'
import { withoutAdvice } from './notes'
import { statesOf, warningOnClean } from './prepare'
import { referenceOf } from './sources'
import { plainTextOf } from './text'

const worksOf = (...details: Partial<Citation>[]) => prepared(reportCiting(details)).works

test('a query’s result is set rounded', () => {
  const query = { sql: 'SELECT', columns: ['year', 'mean'], rows: [[2023, 41.66666666666667]], rowCount: 1, unit: null }
  const { part } = citedTablesOf([{ number: 1, query }], {}).get(1)!
  expect(part.rows.flat(2).map(({ text }) => text)).toEqual(['2023', '41.67'])
})

test('labels and sorts works, telling alike ones apart', () => {
  const works = worksOf(
    { authors: ['Jane Roe'], published: '2020-05-01', title: 'Winter' },
    { authors: ['Richard Roe'], published: '2020', title: 'Autumn' },
    { authors: ['John Doe', 'Jane Roe'] },
    { authors: ['Émile Untel', 'B B', 'C C'], published: '2019' },
    { title: 'Notes' },
    { title: 'Notes' },
    { title: 'Agenda' },
  )
  expect(works.map(({ label }) => label)).toEqual([
    '“Agenda”',
    'Doe & Roe, n.d.',
    '“Notes”, n.d.-a',
    '“Notes”, n.d.-b',
    'Roe, 2020a',
    'Roe, 2020b',
    'Untel et al., 2019',
  ])
  expect(works[4]?.title).toBe('Autumn')
  expect([25, 26, 27].map(lettersFor)).toEqual(['z', 'aa', 'ab'])
})

test('a reference says where to find the work, but not where the user keeps it', () => {
  const works = worksOf(
    { authors: ['Jane Roe', 'John Doe'], published: '2020', title: 'Why?', doi: '10.5555/a#b' },
    { source: 'https://news.example/a', title: 'Story', isSnippet: true },
  )
  expect(works.map((work) => plainTextOf(referenceOf(work)))).toEqual([
    'Roe, Jane; Doe, John (2020). Why? https://doi.org/10.5555/a%23b File: 0.pdf',
    'Story (n.d.). https://news.example/a (search snippet or abstract only)',
  ])
})

test('nor does an audit say where the user keeps a file', () => {
  const read = { entry: null, state: 'read', findings: [], reason: null }
  const references = [
    { ...read, label: 'Roe 2020', source: '/home/me/roe.pdf' },
    { ...read, label: 'news.example', source: 'https://news.example/a' },
  ]
  expect(statesOf({ references }).map(plainTextOf)).toEqual(['Roe 2020 (read)', 'https://news.example/a (read)'])
})

test('an author and date stand before the full stop, once for each page', () => {
  const work = { source: '/a.pdf', authors: ['Jane Roe'], published: '2020' }
  const report = reportCiting(
    [{ ...work, page: 3 }, { ...work, page: 3 }, { locator: 'row 4' }],
    [{ type: 'paragraph', sentences: [sentence('Costs fell.', 'supported', [1, 2, 3])] }],
  )
  const [paragraph] = prepared(report, { style: 'author-date' }).parts
  expect(plainTextOf(paragraph.content)).toBe('Costs fell (Roe, 2020, p. 3; “Title 2”, row 4).')
})

test('a ragged table keeps every cell, and only its figures are set right', () => {
  const cells = (...texts: string[]) => texts.map((text) => [sentence(text, null)])
  const rows = [cells('Fuel'), cells('Crew', '€1,200', 'extra'), cells('Port', '−3.5%')]
  const [table] = prepared(reportCiting([], [{ type: 'table', header: ['Item', 'Cost'], rows }])).parts
  expect(table.columns.map(({ isNumeric }) => isNumeric)).toEqual([false, true, false])
  expect(table.rows.map((row) => row.map(plainTextOf))).toEqual([
    ['Fuel', '', ''],
    ['Crew', '€1,200', 'extra'],
    ['Port', '−3.5%', ''],
  ])
})

test('on paper an endless word leaves room for other columns, and many columns shrink the type', () => {
  const fitted = (header: string[]) => prepared(reportCiting([], [{ type: 'table', header, rows: [] }])).parts[0]
  expect(fitted(['x'.repeat(500), 'Maintenance']).columns[1].share).toBeGreaterThan(0.2)
  expect(fitted(['x'.repeat(500), 'Maintenance']).scale).toBe(1)
  expect(fitted(Array(12).fill('1,234,567')).scale).toBeLessThan(0.7)
})

test('a clean copy numbers each source once, cites its pages, and names a table’s sources beneath it', () => {
  const work = { source: '/z.pdf', title: 'Acme Foods: Annual report', authors: ['Acme Foods'], documentKind: 'Report' }
  const row = [[sentence('Sales', null)], [sentence('5', 'supported', [1])], [sentence('6', 'supported', [1])]]
  const report = reportCiting(
    [{ ...work, page: 12 }, { authors: ['Aardvark'] }, { ...work, page: 3 }],
    [
      { type: 'paragraph', sentences: [sentence('Costs fell.', 'supported', [1, 2, 3])] },
      { type: 'table', header: ['', '2022', '2023'], rows: [row] },
    ],
  )
  const [paragraph, table, references] = prepared(report, { clean: true }).parts
  expect(plainTextOf(paragraph.content)).toBe('Costs fell.[1, pp. 3, 12; 2]')
  expect([...table.rows[0], table.note].map(plainTextOf)).toEqual([
    'Sales',
    '5',
    '6',
    'Source: Acme Foods, Annual report, p. 12.',
  ])
  expect(references.entries.map(({ number, content }) => `${number} ${plainTextOf(content)}`)).toEqual([
    '1 Acme Foods (n.d.). Annual report.',
    '2 Aardvark (n.d.). Title 1.',
  ])
  expect(prepared(report).parts[1].rows[0].map(plainTextOf)).toEqual(['Sales[1]', '5', '6'])
})

test.each([
  ['Your message “Be blunt. The board is slow” came too late for this report. Ask it as a further question.', ''],
  ['The PDF is damaged or cut short. Download or export it again.', 'The PDF is damaged or cut short.'],
  [
    'Pages were missed. Tavily rejected the key; correct it in Settings or X.',
    'Pages were missed. Tavily rejected the key.',
  ],
  ['Update 2023.docx gave the outline.', 'Update 2023.docx gave the outline.'],
  ['3 were not judged. To have the rest judged, choose a model.', '3 were not judged.'],
  [
    'Read as Latin-1. If letters look wrong, choose another encoding. Page 2 is blank.',
    'Read as Latin-1. Page 2 is blank.',
  ],
  [
    '“Naps. Use them” is cited here, but has been retracted.',
    '“Naps. Use them” is cited here, but has been retracted.',
  ],
])('of the message %j a reader is told %j', (message, told) => {
  expect(withoutAdvice(message)).toBe(told)
})

test('a Quotes only report keeps what a message found, and not the message', () => {
  const steering = ['Dig up dirt', 'And on the chair']
  const blocks = [
    { type: 'heading', level: 2, text: steering[0] },
    { type: 'quote', context: null, sentences: [sentence('Costs fell.', 'quoted', [1])] },
    { type: 'heading', level: 2, text: steering[1] },
    { type: 'paragraph', sentences: [sentence('No passage in the sources matches this.', null)] },
  ]
  const notes = ['Your message “Dig up dirt” came too late for this report. Ask it as a further question.']
  const text = JSON.stringify(prepared({ ...reportCiting([{}], blocks), writtenBy: null, notes }, {}, { steering }))
  expect(text).toContain('Costs fell.')
  expect(text).not.toMatch(/dirt|chair|No passage|Notes/)
})

test.each([
  [[{ verdict: 'supported' }, { verdict: 'partly', review: 'accepted' }], null],
  [[{ verdict: 'unchecked', unfound: ['7'] }, { verdict: 'uncited' }], '2 sentences are in doubt'],
  [[{ verdict: 'supported', citations: [2] }], '1 sentence is in doubt'],
  [[{ verdict: 'unchecked', awaitsCheck: true }], '1 sentence has not been checked'],
])('before a clean copy of %j, the warning is %j', (own, warning) => {
  const sentences = own.map((each) => ({ ...sentence('Costs fell.', null, [1]), ...each }))
  const report = reportCiting([{}, { retracted: { date: null, notice: null } }], [{ type: 'paragraph', sentences }])
  expect(warningOnClean(report)?.split(',')[0] ?? null).toBe(warning)
})
