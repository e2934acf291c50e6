import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { API_KEY } from '../testing/scripted-model'
import { NOTES, QUESTION } from './support/documents'
import { expect, test } from './support/fixtures'
import { homeIn } from './support/launch'

test('Quotes only takes one click, and is remembered', async ({ launch }) => {
  const window = await launch()
  await expect(window.page.getByRole('region', { name: 'Sample questions' })).toBeInViewport({ ratio: 1 })
  await window.firstRun.getByRole('tab', { name: /Built-in model/ }).click()
  await expect(window.firstRun).toContainText(/\d [MG]B · Recommended/)
  await window.firstRun.getByRole('tab', { name: /Quotes only/ }).click()
  await window.button('Start with Quotes only').click()
  await expect(window.composer).toBeFocused()

  await window.page.reload()
  await expect(window.button('Connect a model')).toBeVisible()
  await expect(window.firstRun).toBeHidden()
})

test('a download of the built-in model that fails is explained in Settings', async ({ launch, web }) => {
  const window = await launch({ HF_ENDPOINT: web.urlOf('/no-hub') })
  await window.firstRun.getByRole('tab', { name: /Built-in model/ }).click()
  await window.button('Download').click()
  await expect(window.settingsButton).toContainText('Needs attention')

  const models = await window.openSettings('Models')
  await expect(models.getByRole('alert')).toContainText('refused the download (404)')
  await expect(models.getByRole('button', { name: 'Try again' })).toBeVisible()
})

test('a pasted key is tested and used, and is then in no page, database or export', async ({
  launch,
  makeFolder,
  model,
  provider,
  scratch,
}) => {
  const window = await launch({ OPENAI_BASE_URL: provider.baseUrl })
  const { firstRun } = window
  await firstRun.getByRole('tab', { name: /Paste a key/ }).click()
  await firstRun.getByRole('radio', { name: 'OpenAI', exact: true }).click()
  await expect(firstRun).toContainText(new URL(provider.baseUrl).host)
  await firstRun.getByLabel('API key').fill('sk-wrong')
  expect(provider.requests).toEqual([])
  await firstRun.getByRole('combobox', { name: 'Model' }).fill('gpt-4o-mini')
  await window.button('Test').click()
  await expect(firstRun.getByRole('alert')).toContainText('key')
  await firstRun.getByLabel('API key').fill(API_KEY)
  await expect(firstRun.getByRole('alert')).toBeHidden()
  await window.button('Test').click()
  await expect(firstRun.getByRole('status')).toBeVisible()
  await window.button('Use this model').click()
  await expect(window.settingsButton).toContainText('gpt-4o-mini')

  await window.ask(QUESTION, makeFolder('notes', NOTES))
  await expect(window.estimate).toHaveText(/^About [\d,–]+ tokens · \$0\.\d+.* No cap$/)
  await window.approveAndFinish()
  await expect(window.usage).toHaveText(/^\d+ calls · [\d,]+ tokens · \$0\.0*[1-9]\d* · .+ s$/)
  expect(model.requests.at(-1)?.authorization).toBe(`Bearer ${API_KEY}`)

  const exported = join(scratch, 'report.md')
  await window.app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = () => Promise.resolve({ canceled: false, filePath })
  }, exported)
  await window.button('Export').click()
  await window.dialog.getByRole('radio', { name: /^Markdown/ }).click()
  await window.button('Save…').click()
  await expect.poll(() => readdirSync(scratch)).toContain('report.md')
  await window.openSettings('Models')
  await window.button('Key and address').click()
  await expect(window.dialog.getByLabel('API key')).toHaveAccessibleDescription(/A key is saved/)
  await expect(window.dialog.getByLabel('API key')).toBeEmpty()
  expect(await window.page.content()).not.toContain(API_KEY)
  const seenByPage = await window.page.evaluate(
    'window.footnote.call("getSettings").then((view) => JSON.stringify([view, localStorage]))',
  )
  expect(seenByPage).toContain('gpt-4o-mini')
  expect(seenByPage).not.toContain(API_KEY)

  await window.quit()
  const home = homeIn(scratch)
  const database = readdirSync(home).flatMap((name) => (name.startsWith('footnote.db') ? join(home, name) : []))
  const written = [exported, ...database].map((file) => readFileSync(file, 'latin1')).join()
  expect(written).toContain('gpt-4o-mini')
  expect(written).not.toContain(API_KEY)
})

test('a local server lists its models, and Local only keeps a run off the web @slow', async ({
  launch,
  makeFolder,
  provider,
}) => {
  const window = await launch()
  const { firstRun } = window
  await firstRun.getByRole('tab', { name: /Local server/ }).click()
  await firstRun.getByRole('radio', { name: /compatible/i }).click()
  await firstRun.getByLabel('Server address').fill(provider.baseUrl)
  await expect(firstRun).toContainText('which is on this computer')
  await firstRun.getByRole('combobox', { name: 'Model' }).click()
  await firstRun.getByRole('option', { name: 'scripted' }).click()
  await window.button('Use this model').click()
  await expect(window.options).toHaveText('Web')

  const privacy = await window.openSettings('Privacy')
  await privacy.getByRole('switch', { name: 'Local only' }).click()
  await window.button('Save').click()
  await expect(window.options).toHaveText('No sources')
  await window.options.click()
  await expect(window.page.getByRole('menuitemcheckbox', { disabled: true })).toHaveText([
    /^Documents/,
    /^Web/,
    /^Scholarly/,
  ])
  await window.page.keyboard.press('Escape')
  await expect(window.page.getByRole('region', { name: 'Composer' })).toContainText('Local only is on')

  await window.ask(QUESTION, makeFolder('notes', NOTES))
  await window.approveAndFinish()
  await expect(window.report).toContainText('Written by scripted')

  const read = await window.cli.run('read', `${provider.baseUrl}/models`)
  expect(read.status).toBe(1)
  expect(read.stderr).toContain('Local only is on')
})
