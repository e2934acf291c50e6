import { expect, test } from 'vitest'
import { ASK } from '@testing/driver'
import { makeFolder, openFootnote } from '@testing/workspace'
import { mentionsIn } from '../mentions'

const accounts = (company: string, assets: number) =>
  `# Accounts\n\n## Balance sheet\n\n(in thousands)\n\n| Item | Amount |\n| - | - |\n| Stock | 7 |\n| Total current assets | ${assets} |\n| Total debt | ${assets + 1} |\n\n## Notes\n\n${company} keeps a list of its assets, which is current.\n`
const LAST_YEAR = new Date().getFullYear() - 1

const FILES = {
  'controller.md': 'The controller RX-450-B draws 12 watts.',
  'valve.md': 'The valve KT900C leaks.',
  'old.md': 'Release 2.10 removed the fax module.',
  'new.md': 'Release 10.2 added maps.',
  'boiler.md': 'On 2014-03-05 the crew replaced the old boiler.',
  'fences.md': 'On 2014-05-03 the crew painted.',
  'roof.md': 'On March 6, 2014 the crew mended 5 tiles.',
  'pump.md': 'The service is written in C.',
  'billing.md': 'The service is written in C++ by the billing team.',
  'payroll.md': 'The service is written in C# by the payroll team.',
  'salt.md': 'The WHO recommends five grams of salt a day at most.',
  'band.md': 'Who knows who came.',
  'ja.md': '倉庫の猫は一日に二回えさを食べる。',
  'Heron handover.md': 'The keys are in the drawer.',
  'birds.md': 'A heron stood by the pond during the handover.',
  'pages/Rent.md': 'The kiln rent is 350 euros.',
  'logseq/bak/pages/Rent/2024-01-01T10_00_00.000Z.Desktop.md': 'The kiln rent is 200 euros.',
  'Backups/Rent (2).md': 'The kiln rent is 210 euros.',
  'Backups/tapes.md': 'The tapes are changed on Fridays.',
  '#recycle/lease.md': 'The kiln rent is 220 euros.',
  'Bluefin/2018.md': accounts('Bluefin', 100),
  [`Bluefin/${LAST_YEAR}.md`]: accounts('Bluefin', 200),
  'REDOAK_2018.md': accounts('The firm', 300),
}

test('search keeps what was typed, and prefers the documents that a question means', async () => {
  const { workspace } = openFootnote({ now: () => new Date() })
  const { search } = await workspace.indexFolder(makeFolder(FILES), () => undefined)
  const namesFor = async (query: string) => (await search(query, 10)).map(({ name }) => name)
  const expected = {
    RX450B: 'controller.md',
    'KT-900-C': 'valve.md',
    'release 2.10': 'old.md',
    '2014-03-05': 'boiler.md',
    '5 March 2014': 'boiler.md',
    '2014-03-06': 'roof.md',
    'written in C#': 'payroll.md',
    'written in C++': 'billing.md',
    'written in C': 'pump.md',
    WHO: 'salt.md',
    who: 'band.md',
    猫: 'ja.md',
    'Heron handover': 'Heron handover.md',
    tapes: 'Backups/tapes.md',
    'What were Bluefin’s current assets in FY18?': 'Bluefin/2018.md',
    'last year’s current assets at Bluefin': `Bluefin/${LAST_YEAR}.md`,
    'Red Oak current assets': 'REDOAK_2018.md',
  }
  const found = await Promise.all(Object.keys(expected).map(async (query) => [query, (await namesFor(query))[0]]))
  expect(Object.fromEntries(found)).toEqual(expected)
  expect(await namesFor('kiln rent')).toEqual(['pages/Rent.md'])
  expect(await namesFor('Red Oak current assets')).toContain('Bluefin/2018.md')
  expect(new Set(await namesFor('current assets @redoak'))).toEqual(new Set(['REDOAK_2018.md']))
})

test('with no model, a row comes with its header and unit, and a follow-up keeps the documents', async () => {
  const footnote = openFootnote()
  const folder = makeFolder(FILES)
  const first = await footnote.research('What were Red Oak’s current assets?', { task: ASK, folder })
  expect(first.report.blocks[0]).toMatchObject({
    table: { unit: 'in thousands', columns: ['Item', 'Amount'], rows: [['Total current assets', '300']] },
  })
  const ask = async (question: string) =>
    (await footnote.research(question, { task: ASK, folder, threadId: first.threadId })).report.citations[0]?.quote
  expect(await ask('And the total debt?')).toBe('Total debt | 301')
  expect(await ask('What about Bluefin in 2018?')).toBe('Total debt | 101')
  expect(await ask('When are the tapes changed?')).toBe('The tapes are changed on Fridays.')
  expect(await ask('What is the total debt in @REDOAK_2018.md?')).toBe('Total debt | 301')
})

test.each([
  ['Compare @Heron handover.docx with @"2024/q1"', ['Heron handover.docx', '2024/q1.md'], 'Compare  with '],
  ['Sales in @2024?', ['2024/q1.md', '2024/q2.md'], 'Sales in ?'],
  ['@acme’s debt', ['ACME_2018.pdf', 'ACME_2019.pdf'], '’s debt'],
  ['Did me@acme.com or @acm write @property?', [], 'Did me@acme.com or @acm write @property?'],
])('the mentions in %j', (question, names, rest) => {
  const all = ['Heron handover.docx', 'Heron.md', '2024/q1.md', '2024/q2.md', 'ACME_2018.pdf', 'ACME_2019.pdf']
  expect(mentionsIn(question, all)).toEqual({ names, rest })
})
