import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { claimsIn, evidenceIn } from '../testing/cooperative-model'
import { crossrefPages } from '../testing/crossref'
import { HARBOUR_QUESTION, surveyFiles, surveyScript, USUAL_FIGURES } from '../testing/harbours'
import { articlePage, startWebServer } from '../testing/web-server'
import { test as cliTest } from './support/cli-fixtures'
import { expectAccessible } from './support/accessibility'
import { QUESTION } from './support/documents'
import { expect, test } from './support/fixtures'
import { WEB_ANSWER } from './support/pages'

const FILES = surveyFiles(USUAL_FIGURES)
const RECOUNTED = surveyFiles({ ...USUAL_FIGURES, 'Tolmouth berths': 250 })

test('a report is refreshed into a new version, with each change beside its old passage', async ({
  launch,
  makeFolder,
  model,
}) => {
  model.script = surveyScript(USUAL_FIGURES)
  const folder = makeFolder('survey', FILES)
  const window = await launch(model.env)
  const { page, report } = window
  const versions = page.getByRole('article', { name: 'Report' })
  const changes = report.getByRole('list', { name: 'Changes' }).getByRole('listitem')
  await window.ask(HARBOUR_QUESTION, folder)
  await window.approveAndFinish()

  await test.step('with nothing changed, it says so and calls no model', async () => {
    const calls = model.requests.length
    await window.button('Refresh').click()
    await expect(report).toContainText(/Nothing has changed since .*: 16 claims still hold\./)
    expect(model.requests).toHaveLength(calls)
  })

  await test.step('a changed figure and a new file are shown first, from the composer', async () => {
    writeFileSync(join(folder, 'tolmouth.md'), RECOUNTED['tolmouth.md']!)
    writeFileSync(join(folder, 'westby.md'), 'At Westby, the harbour survey could count only 19 dinghies.')
    model.script = (request) => {
      const alias = evidenceIn(request).find(({ quote }) => quote.includes('250'))?.alias
      const repairs = claimsIn(request).map(({ id }) => ({ id, text: `Tolmouth has 250 berths [${alias}].` }))
      return request.role === 'repair' ? { json: { repairs } } : undefined
    }
    await window.finished()
    await window.chooseKind('Refresh report')
    await page.keyboard.press('Enter')
    await expect(changes).toHaveText([/^changed.*Tolmouth has 250 berths/, /^new.*19 dinghies/])
    await expect(changes.first()).toBeInViewport()
    await expect(changes.first().locator('blockquote del')).toHaveText('239')
    await expect(changes.first().locator('blockquote ins')).toHaveText('250')
    await expectAccessible(page, 'the changes')
  })

  await test.step('each side opens its own copy', async () => {
    await changes
      .first()
      .getByRole('button', { name: /earlier copy/ })
      .press('Enter')
    await expect(window.highlight).toContainText('239 berths')
    await changes
      .first()
      .getByRole('button', { name: /new copy/ })
      .click()
    await expect(window.highlight).toContainText('250 berths')
    await page.keyboard.press('Escape')
  })

  await test.step('the new version marks its sentences, and the first stays whole', async () => {
    await window.showTab('Report')
    await expect(report.locator('[data-sentence]:has([data-change])')).toHaveText([
      /250 berths.*changed/,
      /dinghies.*new/,
    ])
    await expectAccessible(page, 'the refreshed report')
    await versions.first().scrollIntoViewIfNeeded()
    await expect(versions.first()).toContainText('Tolmouth has 239 berths')
    await expect(window.button('Refresh')).toHaveCount(1)
  })

  await test.step('once the changes have been seen, the thread opens on its report', async () => {
    await window.button('New research').click()
    await window.openThread('The harbour survey')
    await expect(report.getByRole('tab', { selected: true })).toHaveText('Report')
  })
})

test('a retracted paper is flagged wherever it is cited, and its quotes need no checking model', async ({ launch }) => {
  const doi = '10.5555/honey'
  const paper = articlePage({ title: 'County honey survey', paragraphs: [WEB_ANSWER] })
  const web = await startWebServer({
    pages: {
      '/paper': paper.replace('</head>', `<meta name="citation_doi" content="${doi}"></head>`),
      ...crossrefPages({ [doi]: { retracted: '2022-03-04' } }),
    },
  })
  const window = await launch({ ...web.env, CROSSREF_URL: web.urlOf('/crossref') })
  const { page, report } = window
  const offer = page.getByText('Check claims here.')
  await window.chooseOption('Quick')
  await window.send(QUESTION)
  await window.finished()
  await window.chooseKind('Refresh report')

  await expect(report).toContainText('“County honey survey” is cited here, but has been retracted.')
  await expect(report.getByRole('region', { name: 'References' })).toContainText('Retracted in 2022')
  await expect(window.citations.first()).toHaveAccessibleName(/, retracted$/)
  await window.citations.first().click()
  await expect(page.getByText('Retracted in 2022. Do not rely on this work.')).toBeVisible()

  await expect(offer).toBeHidden()
  await window.chooseKind('Audit')
  await expect(offer).toBeVisible()
  await web.close()
})

cliTest('refresh prints what changed first, and gives each claim its change', async ({ cli }) => {
  for (const [name, text] of Object.entries(FILES)) cli.write(`survey/${name}`, text)
  const { threadId } = await cli.json(0, 'research', HARBOUR_QUESTION, '--folder', 'survey', '--no-web', '--yes')
  cli.write('survey/tolmouth.md', RECOUNTED['tolmouth.md']!)
  rmSync(join(cli.cwd, 'survey/skarvik.md'))

  const { status, claims, markdown, metrics } = await cli.json(0, 'refresh', threadId)
  expect([status, metrics.modelCalls]).toEqual(['completed', 0])
  for (const { text, change } of claims)
    expect(change, text).toBe(text.includes('Skarvik') ? 'gone' : text.includes('250 berths') ? 'changed' : 'holds')
  expect(markdown).toMatch(/^# .*\n\n\*.*\*\n\n\*\*Since .*: 1 changed, \d source gone/)
})
