import { expect, test } from './support/fixtures'

test('a search key is saved, never shown again, and removed; limits are checked, saved and reset', async ({
  launch,
}) => {
  const window = await launch()
  const tab = await window.openSettings('Web')
  await expect(tab).toContainText('needs no key')
  await tab.getByLabel('Brave key').fill('a-brave-key')
  await tab.getByLabel('SearXNG address').fill('not an address')
  await window.button('Save').click()
  await expect(window.dialog.getByRole('alert')).toContainText('SearXNG address must be')
  await tab.getByLabel('SearXNG address').fill('https://search.example')
  await window.button('Save').click()

  await window.openSettings('Web')
  await expect(tab.getByLabel('SearXNG address')).toHaveValue('https://search.example')
  await expect(tab.getByLabel('Brave key')).toBeEmpty()
  await expect(tab.getByLabel('Brave key')).toHaveAccessibleDescription(/A key is saved/)
  await expect(tab.getByLabel('Tavily key')).toHaveAccessibleDescription(/Optional/)
  await window.button('Remove it').click()
  await window.button('Save').click()

  await window.openSettings('Web')
  await expect(tab.getByLabel('Brave key')).toHaveAccessibleDescription(/Optional/)

  await window.dialog.getByRole('tab', { name: 'Research' }).click()
  const rounds = tab.getByLabel('Standard: Rounds of research')
  await rounds.fill('0')
  await window.button('Save').click()
  await expect(window.dialog.getByRole('alert')).toContainText('Rounds must be a whole number from 1')
  await rounds.fill('5')
  await tab.getByLabel('Score to accept a draft').fill('9')
  await window.button('Save').click()

  await window.openSettings('Research')
  await expect(rounds).toHaveValue('5')
  await expect(tab.getByLabel('Score to accept a draft')).toHaveValue('9')
  await window.button('Reset the limits').click()
  await expect(rounds).toHaveValue('3')
})

test('what was typed is kept on leaving a tab or Settings, as it was typed, until it is saved or discarded', async ({
  launch,
}) => {
  const window = await launch()
  const tab = await window.openSettings('Web')
  const show = (name: string): Promise<void> => window.dialog.getByRole('tab', { name, exact: true }).click()
  const typed = [
    ['Web', 'Brave key', 'a-brave-key'],
    ['Tools', 'Server JSON', '{"mcpServers": {'],
    ['Cost', 'Cap in dollars', '0,50'],
    ['Models', 'Context size', '32000.5'],
    ['Research', 'Score to accept a draft', '7.5'],
    ['Research', 'Standard: Rounds of research', '1.5'],
  ] as const
  for (const [name, label, text] of typed) {
    await show(name)
    await tab.getByLabel(label).selectText()
    await window.page.keyboard.type(text)
  }
  await window.page.keyboard.press('Escape')
  await expect(window.settingsButton).toContainText('Not saved')

  await window.settingsButton.click()
  await expect(tab.getByLabel('Standard: Rounds of research'), 'it reopens on the same tab').toBeVisible()
  for (const [name, label, text] of typed) {
    await show(name)
    await expect(tab.getByLabel(label)).toHaveValue(text)
  }
  await window.button('Discard changes').click()
  await expect(window.settingsButton).not.toContainText('Not saved')

  await window.openSettings('Research')
  await expect(tab.getByLabel('Score to accept a draft')).toHaveValue('8')
  await tab.getByLabel('Standard: Rounds of research').fill('1.5')
  await window.button('Save').click()
  await expect(window.dialog.getByRole('alert')).toContainText('Rounds must be a whole number')
  await tab.getByLabel('Standard: Rounds of research').fill('2')
  await window.button('Save').click()
  await expect(window.settingsButton).not.toContainText('Not saved')
})
