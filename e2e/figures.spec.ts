import { readFileSync } from 'node:fs'
import { evidenceIn, sentencesIn } from '../testing/cooperative-model'
import type { Script } from '../testing/scripted-model'
import { expectAccessible } from './support/accessibility'
import { test as cliTest } from './support/cli-fixtures'
import { expect, test } from './support/fixtures'

const QUESTION = 'How did sales and net income change?'
const STATEMENT = `# Sales and net income

(in millions)

| | 2023 | 2022 |
| --- | --- | --- |
| Sales | 5,120 | 4,800 |
| Net income (loss) | (1,234) | 310 |
`

/** Its judge agrees with everything, and it repairs nothing. */
const script: Script = (request) => {
  const rows = sentencesIn(request)
  if (request.role === 'analyst')
    return { json: { findings: rows.map(({ number }) => ({ sentences: [number], note: 'A row.' })), unanswered: null } }
  if (request.role === 'repair') return { json: { repairs: [] } }
  if (request.role === 'cells') {
    const sentences = rows.flatMap(({ number, text }) => (text.startsWith('Sales |') ? number : []))
    return { json: { cells: ['5,120', '77'].map((value, index) => ({ column: index + 1, sentences, value })) } }
  }
  if (request.role !== 'writer') return undefined
  const cite = `[${evidenceIn(request).find(({ quote }) => quote.includes('5,120'))?.alias}]`
  const claims = [
    'Sales were $5,120 million in 2023',
    'Sales rose by $320 million in 2023, or 6.7%',
    'Exports brought in $77 million',
  ]
  return { text: `# Results\n\n${claims.map((claim) => `${claim} ${cite}.`).join(' ')}` }
}

test('a recomputed figure opens its working and its cells, and an unfound one is a doubt', async ({
  launch,
  makeFolder,
  model,
}) => {
  model.script = script
  const window = await launch(model.env)
  const { page, report } = window
  const summary = report.getByRole('list', { name: 'Sentences by verdict' }).getByRole('button')
  const review = report.getByRole('region', { name: 'Review' })
  await window.ask(QUESTION, makeFolder('filings', { 'results.md': STATEMENT }))
  await window.approveAndFinish()
  await expect(summary).toHaveText(['2 supported', '1 unconfirmed'])
  await expect(window.status).toHaveText('Done')

  await window.button('recomputed by code').click()
  await expect(review).toContainText(/5,120 − 4,800 = 320 million.* = 6\.667%/)
  const inputs = review.getByRole('list', { name: 'Inputs' }).getByRole('listitem')
  await expect(inputs).toHaveText(['5,120Sales, 2023, in millions', '4,800Sales, 2022, in millions'])
  await inputs.last().getByRole('button').click()
  await expect(window.highlight).toHaveText('4,800')
  await expectAccessible(page, 'the working')

  await summary.last().click()
  await expect(review).toContainText(/Doubt 1 of 1.*figure not confirmed.*“\$77 million” is not in the cited passage/)
  await window.button('Accept').click()
  await expect(summary).toHaveText(['2 supported', '1 accepted'])
})

test('a table’s value has its scale, and an unfound one is in doubt', async ({ launch, makeFolder, model }) => {
  model.script = (request) => {
    const columns = ['Sales in 2023', 'Exports'].map((question) => ({ question, type: 'number', choices: [] }))
    return request.role === 'columns' ? { json: { columns } } : script(request)
  }
  const window = await launch(model.env)
  const { page } = window
  await window.chooseKind('Table')
  await window.ask('Sales and exports', makeFolder('filings', { 'results.md': STATEMENT }))
  await window.button('Fill the table').click()
  const grid = page.getByRole('grid', { name: 'Cells' })
  await expect(window.status).toHaveText('Done')
  await expect(grid).toContainText('5,120 million')
  await grid.getByRole('img', { name: 'figure not confirmed' }).click()
  await expect(page.getByRole('group', { name: 'Selected cell' })).toContainText('“77” is not in the cited passage')
})

cliTest('the JSON and the exports give the working apart from the prose, and the doubt', async ({ cli, model }) => {
  model.script = script
  cli.write('filings/results.md', STATEMENT)
  const { threadId, claims, markdown } = await cli.json(0, 'research', QUESTION, '--folder', 'filings', '--yes')
  expect(claims).toMatchObject([
    { verdict: 'supported' },
    { verdict: 'supported', calculation: { value: 320e6 } },
    { verdict: 'unchecked', unfound: ['$77 million'] },
  ])
  expect(markdown).toMatch(/1 unconfirmed[^]*6\.7%\. \[1\] Exports.*⚠ figure not confirmed/)
  expect(markdown).toMatch(/## Recomputed figures\n\n.*= 320 million.*4,800 \(Sales, 2022, in millions\)/)

  for (const format of ['html', 'csv']) {
    expect((await cli.run('export', threadId, '--out', `report.${format}`)).status).toBe(0)
    const exported = readFileSync(`${cli.cwd}/report.${format}`, 'utf8')
    for (const words of ['= 320 million', 'figure not confirmed', 'is not in the cited passage'])
      expect(exported).toContain(words)
  }
})
