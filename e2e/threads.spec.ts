import { readdirSync } from 'node:fs'
import { expectAccessible } from './support/accessibility'
import { NOTES, QUESTION } from './support/documents'
import { expect, test } from './support/fixtures'

test('threads are searched, renamed, pinned and deleted', async ({ launch, makeFolder }) => {
  const folder = makeFolder('notes', NOTES)
  const window = await launch()
  await expect(window.firstRun).toBeVisible()
  await expectAccessible(window.page, 'first run')
  await window.skipSetUp()
  await expect(window.history).toHaveText('Your research will be listed here.')
  await window.ask('When was the north fence repaired?', folder)
  await window.brief.getByLabel('Goal').fill('An edit that is not yet approved')
  await window.button('New research').click()
  await window.ask(QUESTION, folder)
  await window.approveAndFinish()

  await expect(window.history.getByRole('heading')).toHaveText(['Today'])

  const search = window.page.getByRole('searchbox', { name: 'Search threads' })
  await search.fill('wasps')
  await expect(window.history).toHaveText('Nothing matches “wasps”.')
  await search.fill('KILOGRAM séason')
  await expect(window.history.locator('mark')).toHaveText(['kilogram', 'season'])
  await expectAccessible(window.page, 'search results')
  await search.clear()

  await window.button(`Actions for ${QUESTION}`).click()
  await window.page.getByRole('menuitem', { name: 'Rename' }).click()
  await window.dialog.getByLabel('Title').fill('  ')
  await window.button('Rename').click()
  await expect(window.dialog.getByRole('alert')).toHaveText('A title cannot be empty.')
  await window.dialog.getByLabel('Title').fill('Yield')
  await window.page.keyboard.press('Enter')
  await expect(window.page.getByRole('heading', { level: 1 })).toHaveText('Yield')
  await expect(window.button('Actions for Yield')).toBeFocused()

  // Native menus cannot be driven, so the next one chooses its first item.
  await window.app.evaluate(({ Menu }) => {
    Menu.prototype.popup = function (this: Electron.Menu) {
      this.items[0]?.click()
    }
  })
  await window.history.getByText('north fence').click({ button: 'right' })
  await expect(window.history.getByRole('listitem')).toHaveText([/^Pinned.*north fence/, /^TodayYield/])

  const remove = async (): Promise<void> => {
    await window.button('Actions for Yield').click()
    await window.page.getByRole('menuitem', { name: 'Delete' }).click()
    await expect(window.history.getByRole('time')).toHaveCount(1)
  }
  await remove()
  await window.button('Undo').click()
  await expect(window.report).toContainText('412 kilograms')
  await remove()
  await expectAccessible(window.page, 'undo')
  await expect(window.page.getByRole('heading', { level: 1 })).toHaveText('What do you want to find out?')
  expect(readdirSync(folder).toSorted()).toEqual(Object.keys(NOTES).toSorted())

  await window.openThread('north fence')
  await expect(window.brief.getByLabel('Goal')).toHaveValue('An edit that is not yet approved')
})

test('the theme, and a question not yet sent with its folder, survive a restart', async ({ launch, makeFolder }) => {
  const first = await launch()
  await first.openSettings('Appearance')
  await first.dialog.getByRole('radio', { name: 'Dark' }).click()
  await first.button('Save').click()
  await first.pick('Choose folder', [makeFolder('notes', NOTES)])
  await expect(first.unsentSources).toHaveText(['notes'])
  await first.composer.fill('First line')
  await first.composer.press('Shift+Enter')
  await first.composer.pressSequentially('second')

  const input = await first.page.context().newCDPSession(first.page)
  await input.send('Input.imeSetComposition', { text: 'はち', selectionStart: 2, selectionEnd: 2 })
  await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 })
  await input.send('Input.insertText', { text: '蜂' })
  await expect(first.composer).toHaveValue('First line\nsecond蜂')
  await first.quit()

  const second = await launch()
  expect(await second.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.getBackgroundColor())).toBe(
    '#17181B',
  )
  await expect(second.history).toHaveText('Your research will be listed here.')
  await expect(second.composer).toHaveValue('First line\nsecond蜂')
  await expect(second.unsentSources).toHaveText(['notes'])
  await expect(second.page.locator('body')).toHaveCSS('background-color', 'rgb(23, 24, 27)')
})
