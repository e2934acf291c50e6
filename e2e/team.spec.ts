import { ANSWER, NOTES, QUESTION } from './support/documents'
import { expect, gate, test } from './support/fixtures'
import { WEB_ANSWER } from './support/pages'

const SHARING = 'Let my documents inform web searches'

test('the web is on only without documents or by choice, and choices are kept', async ({ launch, makeFolder }) => {
  const first = await launch()
  const warning = first.page.getByText('go to search engines')
  await expect(first.options).toHaveText('Web')
  await expect(warning).toBeVisible()

  await first.pick('Choose folder', [makeFolder('notes', NOTES)])
  await expect(first.options).toHaveText('Documents')
  await expect(warning).toBeHidden()
  await first.composer.fill('Is https://pages.example/honey right?')
  await expect(first.page.getByText('Nothing is searched for.')).toBeVisible()
  await expect(first.options).toHaveText('Documents')
  await first.chooseOption('Scholarly')
  await first.chooseOption('Deep')
  await first.quit()

  const second = await launch()
  await expect(second.options).toHaveText('Deep · Documents, Scholarly')

  await second.skipSetUp()
  await second.button('Remove notes').click()
  await second.page
    .getByRole('region', { name: 'Your documents' })
    .getByRole('button', { name: /^notes/ })
    .click()
  await expect(second.unsentSources).toHaveText(['notes'])
})

test('a quick question needs no documents, and cites a page that can be opened', async ({ launch, model, web }) => {
  const window = await launch({ ...model.env, ...web.env })
  await window.chooseOption('Quick')
  await window.send(QUESTION)
  await window.finished()
  await expect(window.page.getByRole('tablist', { name: 'Drafts' })).toHaveCount(0)
  await window.chooseKind('Research')
  await expect(window.options).toHaveText('Quick · Web')

  const address = web.urlOf('/survey')
  await expect(window.report.getByRole('region', { name: 'References' })).toContainText(
    `${new URL(address).host} · County Beekeepers · 2024-09-30`,
  )
  await window.showTab('Sources')
  await expect(window.coverage).toContainText('/survey')
  await window.showTab('Report')
  await window.citations.first().click()
  await expect(window.highlight).toHaveText(WEB_ANSWER)

  const opened = await window.app.evaluateHandle(({ shell }) => {
    const addresses: string[] = []
    shell.openExternal = (url) => Promise.resolve(void addresses.push(url))
    return addresses
  })
  await window.button('Open original').click()
  await expect.poll(() => opened.jsonValue()).toEqual([address])
})

test('researchers work in lanes, a message steers them, and all can be inspected afterwards', async ({
  launch,
  makeFolder,
  model,
  web,
}) => {
  const researchers = gate()
  model.script = ({ role, turn }) => (['web', 'analyst'].includes(role) && turn === 1 ? researchers.opened : undefined)
  const window = await launch({ ...model.env, ...web.env })
  await window.pick('Choose folder', [makeFolder('notes', NOTES)])
  await expect(window.options).toHaveText('Documents')
  await window.chooseOption('Web')
  await window.send(QUESTION)
  await expect(window.brief.getByLabel(SHARING)).not.toBeChecked()
  await window.brief.getByLabel(SHARING).check()
  await window.button('Approve').click()

  await expect(window.lanes).toHaveText([/^Document analyst.*Searched for/, /^Web researcher.*Searched the web for/])
  const [left, right] = await Promise.all([window.lanes.first().boundingBox(), window.lanes.last().boundingBox()])
  expect(left?.y).toBe(right?.y)
  await expect(window.steps).toContainText('let your documents inform web searches')

  const message = 'When was the north fence repaired?'
  await window.send(message)
  await expect(window.steps).toContainText(`You Said “${message}”`)
  await expect(window.composer).toBeEmpty()
  researchers.open()
  await window.finished()
  for (const phrase of [ANSWER, WEB_ANSWER]) await expect(window.report).toContainText(phrase.slice(0, -1))
  await expect(window.report).toContainText('The north fence was repaired')

  await window.showSteps()
  const lane = window.lanes.nth(1)
  await lane.getByRole('button', { name: /^Show all/ }).click()
  await expect(lane).toContainText('Read County honey survey')
  await expect(lane).toContainText('Could not read Orchard honey prices')
  await expect(window.steps).toContainText('Claim checker')
  await expect(window.steps).toContainText('Critic')
})

test('“Write it now” ends the research with what has been found', async ({ launch, makeFolder, model }) => {
  const analyst = gate()
  model.script = ({ role, turn }) => (role === 'analyst' && turn === 1 ? analyst.opened : undefined)
  const window = await launch(model.env)
  await window.ask(QUESTION, makeFolder('notes', NOTES))
  await window.button('Approve').click()
  await expect.poll(() => model.count('analyst')).toBe(2)

  await window.button('Write it now').click()
  await expect(window.button('Finishing…')).toBeDisabled()
  await expect(window.button('Stop')).toBeEnabled()
  analyst.open()
  await window.finished()
  await expect(window.report).toContainText('412 kilograms')
  await expect(window.button('Finishing…')).toBeHidden()
  expect(model.count('supervisor')).toBe(1)
})
