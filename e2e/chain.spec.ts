import type { ScriptedReply } from '../testing/scripted-model'
import { ANSWER, NOTES, QUESTION } from './support/documents'
import { expect, test } from './support/fixtures'

const NO_QUOTA: ScriptedReply = {
  error: { status: 429, body: { error: { message: 'You exceeded your current quota.', code: 'insufficient_quota' } } },
}
const RETIRED: ScriptedReply = {
  error: { status: 404, body: { error: { message: 'The model does not exist.', code: 'model_not_found' } } },
}

test('a chain is put in order in Settings, and a run moves down it in plain sight', async ({
  launch,
  makeFolder,
  model,
}) => {
  model.script = ({ body }) => (body.model === 'retired' ? RETIRED : undefined)
  const { OPENAI_BASE_URL = '', OPENAI_API_KEY = '' } = model.env
  const window = await launch({ OPENAI_BASE_URL, OPENAI_API_KEY })
  const tab = await window.openSettings('Models')
  for (const [button, place, name] of [
    ['Add a model', 'First choice', 'scripted'],
    ['Add a fallback', 'Fallback 1', 'retired'],
  ] as const) {
    await window.button(button).click()
    await window.page.getByRole('menuitem', { name: 'OpenAI', exact: true }).click()
    await tab.getByRole('region', { name: place }).getByRole('combobox', { name: 'Model' }).fill(name)
  }
  await tab.getByRole('region', { name: 'Fallback 1' }).getByRole('button', { name: 'Move up' }).click()
  await window.dialog.getByRole('tab', { name: 'Cost' }).click()
  await tab.getByLabel('Cap in tokens').fill('90k')
  await window.button('Save').click()
  await expect(window.dialog.getByRole('alert')).toContainText('token cap must be a whole number')
  await tab.getByLabel('Cap in tokens').fill('90,000')
  await window.button('Save').click()
  await expect(window.settingsButton).toContainText('retired')
  await expect(window.firstRun).toBeHidden()

  await window.ask(QUESTION, makeFolder('notes', NOTES))
  await expect(window.estimate).toContainText('Capped at 90,000 tokens')
  await expect(window.steps).toContainText(/Switched to .*scripted/)
  await window.approveAndFinish()
  await expect(window.report).toContainText('Written by scripted')
  await window.usage.getByRole('button').click()
  // The clarifying call and the brief try it side by side, and it is tried once more when the approved run goes on.
  await expect(window.usage.getByRole('row', { name: /retired/ })).toHaveAccessibleName(/retired 3 3 0 0 /)
  await expect(window.usage.getByRole('row', { name: /Writer.*scripted/ })).toContainText('unknown')
})

test('when every model fails, the run pauses with each reason, and finishes with Quotes only', async ({
  launch,
  makeFolder,
  model,
}) => {
  model.script = ({ body }) => (body.model === 'retired' ? RETIRED : NO_QUOTA)
  const window = await launch({ ...model.env, FOOTNOTE_MODEL: 'openai:retired,openai:spent' })
  await expect(window.page.getByRole('heading', { name: 'What do you want to find out?' })).toBeVisible()
  await window.ask(QUESTION, makeFolder('notes', NOTES))
  const reasons = window.page.getByRole('list', { name: 'Reasons' }).getByRole('listitem')
  await expect(reasons).toHaveText([/retired/, /spent/])
  await window.button('Open Settings').click()
  await expect(window.dialog).toContainText('FOOTNOTE_MODEL')
  await window.button('Cancel').click()

  await window.button('Finish with Quotes only').click()
  await window.approveAndFinish()
  await expect(window.report).toContainText('No model wrote this')
  await expect(window.report).toContainText(ANSWER)
  expect(model.requests).toHaveLength(4)
})
