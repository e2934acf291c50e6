import { join } from 'node:path'
import { sentencesIn } from '../testing/cooperative-model'
import { makePdf } from '../testing/pdf'
import { ANSWER, filler, NOTES, QUESTION } from './support/documents'
import { expect, test } from './support/fixtures'

test('a sample question leads through the brief to a report whose citations open their passages', async ({
  launch,
  web,
}) => {
  const window = await launch(web.env)
  const sample = window.page.getByRole('region', { name: 'Sample questions' })
  await expect(sample).toContainText('fictional')
  await expect(window.settingsButton).toContainText('Quotes only')

  await sample.getByRole('button').first().click()
  await expect(window.status).toHaveText('Needs you')
  await expect(window.brief.getByLabel('Let my documents inform web searches')).toBeHidden()
  await window.approveAndFinish()
  await expect(window.report).toContainText('No model wrote this')
  await expect(window.options).toHaveText('Documents')
  expect(web.requests, 'the sample stays off the web').toEqual([])

  const quotes = await window.report.locator('blockquote').allTextContents()
  expect(quotes.length).toBeGreaterThan(1)
  await window.citations.first().click()
  const asText = window.source.getByRole('radio', { name: 'Text' })
  for (const [index, quote] of quotes.entries()) {
    await expect(window.source).toContainText(`Citation ${index + 1} of ${quotes.length}`)
    await expect(window.highlight.or(asText).first()).toBeVisible()
    if (await asText.isVisible()) await asText.click()
    await expect(window.highlight).toBeInViewport()
    expect(await window.highlight.textContent()).toBe(quote)
    await window.button('Next citation').click()
  }

  await window.page.keyboard.press('Escape')
  await expect(window.source).toBeHidden()
  await expect(window.citations.first()).toBeFocused()
})

test('a citation opens its place: a PDF’s page, deep in a very long paragraph, or a table’s row', async ({
  launch,
  makeFolder,
}) => {
  const pages = Array.from({ length: 15 }, (_, index) => (index === 8 ? `${filler(9)}\n\n${ANSWER}` : filler(18)))
  const window = await launch()
  await window.ask(QUESTION, makeFolder('apiary', { 'yearbook.pdf': await makePdf(pages) }))
  await window.approveAndFinish()

  await window.report.getByRole('button', { name: 'Citation 1: yearbook.pdf, p. 9' }).first().click()
  await expect(window.source).toContainText('Page 9 of 15')
  await expect(window.source).toContainText('Copy saved')
  await window.showText()
  await expect(window.highlight).toContainText(ANSWER)
  await expect(window.highlight).toBeInViewport({ ratio: 1 })

  await window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.setSize(900, 600))
  await expect.poll(async () => (await window.source.boundingBox())?.width).toBeGreaterThan(590)
  expect((await window.page.getByRole('main').boundingBox())?.width).toBeGreaterThan(650)
  await expect(window.highlight).toBeInViewport()

  await expect(async () => {
    await window.source.getByLabel('Text of the source').evaluate((text) => text.scrollTo(0, 0))
    await expect(window.source.getByText('Page 1', { exact: true })).toBeInViewport({ timeout: 1_000 })
  }).toPass()
  await window.page.keyboard.press('Escape')
  await expect(window.citations.first()).toBeFocused()
  await window.citations.first().click()
  await expect(window.highlight).toBeInViewport()

  await window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.setSize(1280, 820))
  await window.page.keyboard.press('Escape')
  await window.button('New research').click()
  const paragraph = `${filler(400)} ${ANSWER} ${filler(60)}`.replaceAll('\n\n', ' ')
  const diary = ['The start.', filler(300), paragraph, filler(300), 'The end.'].join('\n\n')
  await window.ask(QUESTION, makeFolder('diaries', { 'diary.txt': diary }))
  await window.approveAndFinish()

  await window.citations.first().click()
  await expect(window.highlight).toContainText(ANSWER)
  await expect(window.highlight).toBeInViewport({ ratio: 1 })

  await window.page.keyboard.press('End')
  await expect(window.source.getByText('The end.')).toBeInViewport()
  await window.page.keyboard.press('Home')
  await expect(window.source.getByText('The start.')).toBeInViewport()

  await window.button('New research').click()
  const csv = 'Site,Crop,Kilograms\nMeadow,wax,9\nOrchard,honey,412\nHeath,wax,4\n'
  await window.ask('Orchard honey kilograms', makeFolder('yields', { 'yields.csv': csv }))
  await window.approveAndFinish()

  await expect(window.report.getByRole('columnheader')).toHaveText(['Site', 'Crop', 'Kilograms'])
  await expect(window.report.getByRole('cell')).toHaveText(['Orchard', 'honey', '412'])
})

test('a passage of several rows is highlighted in its table', async ({ launch, makeFolder, model }) => {
  model.script = (request) => {
    if (request.role !== 'analyst') return undefined
    const rows = sentencesIn(request).filter(({ text }) => text.startsWith('Orchard |'))
    const findings = [{ sentences: rows.map(({ number }) => number), note: 'Both crops.' }]
    return { json: { findings, unanswered: null } }
  }
  const csv = 'Site,Crop,Kilograms\nMeadow,wax,9\nOrchard,honey,412\nOrchard,comb,38\nHeath,wax,4\n'
  const window = await launch(model.env)
  await window.ask(QUESTION, makeFolder('apiary', { 'yields.csv': csv }))
  await window.approveAndFinish()

  await window.citations.first().click()
  await expect(window.source.getByRole('columnheader')).toHaveText(['Site', 'Crop', 'Kilograms'])
  await expect(window.highlight).toHaveText(['Orchard', 'honey', '412', 'Orchard', 'comb', '38'])
})

test('dropped files and folders are researched, and a further question sees them too @slow', async ({
  launch,
  makeFolder,
}) => {
  const notes = makeFolder('notes', NOTES)
  const loose = makeFolder('loose', {
    'wax.md': 'The beeswax candles sold for nine pounds each at the market.',
    'unwanted.md': 'Nothing of note.',
    'queens.md': 'Three young queens were marked with blue paint in June.',
  })
  const window = await launch()

  await window.drop([join(loose, 'wax.md'), join(loose, 'unwanted.md')])
  await expect(window.unsentSources).toHaveText(['wax.md', 'unwanted.md'])
  await window.drop([notes])
  await window.button('Remove unwanted.md').click()
  await expect(window.unsentSources).toHaveText(['notes', 'wax.md'])
  await expect(window.button('Change folder')).toBeVisible()

  await window.send('What did the beeswax candles sell for?')
  await window.approveAndFinish()
  await window.showTab('Sources')
  await expect(window.coverage).toContainText('3 files')
  await window.showTab('Report')
  await window.citations.first().click()
  await expect(window.highlight).toHaveText('The beeswax candles sold for nine pounds each at the market.')

  await window.drop([join(loose, 'queens.md')])
  await expect(window.unsentSources).toHaveText(['queens.md'])
  await window.chooseKind('Research')
  await window.send('How were the young queens marked?')
  await window.button('Choose an outline').click()
  await window.page.getByRole('menuitem', { name: 'Write your own' }).click()
  await window.brief.getByLabel('Text of heading 1').fill('Swarms')
  await window.page.keyboard.press('Enter')
  await window.page.keyboard.type('Queens')
  await window.page.keyboard.press('Alt+ArrowUp')
  await window.button('Approve').click()
  await expect(window.report).toContainText(/Queens.*marked with blue paint.*Swarms.*No passage matched/s)
  await window.showTab('Sources')
  await expect(window.coverage).toContainText('4 files')
  await window.showTab('Report')
  await expect(window.report.getByRole('heading').first()).toBeInViewport()
  await expect(window.page.getByRole('article')).toHaveCount(2)
  await expect(window.history.getByRole('time')).toHaveCount(1)
})
