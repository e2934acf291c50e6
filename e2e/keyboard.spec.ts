import { join } from 'node:path'
import type { Locator } from '@playwright/test'
import { expectAccessible } from './support/accessibility'
import { NOTES, QUESTION } from './support/documents'
import { expect, gate, test } from './support/fixtures'

const MOST_TABS = 60

test('the whole story by keyboard alone, with no serious violation on the way @slow', async ({
  launch,
  makeFolder,
  model,
  scratch,
}) => {
  const analyst = gate()
  model.script = ({ role }) => {
    if (role === 'clarify') return { json: { question: 'Which season?' } }
    return role === 'analyst' ? analyst.opened : undefined
  }
  const window = await launch(model.env)
  const { page } = window
  const { keyboard } = page
  async function reach(target: Locator, key = 'Tab'): Promise<void> {
    await expect(target).toBeVisible()
    for (let tabs = 0; tabs < MOST_TABS && !(await target.evaluate((it) => it === document.activeElement)); tabs++)
      await keyboard.press(key)
    await expect(target).toBeFocused()
  }
  async function press(target: Locator, key?: string): Promise<void> {
    await reach(target, key)
    await keyboard.press('Enter')
  }
  async function command(words: string, chosen: string): Promise<void> {
    await keyboard.press('ControlOrMeta+k')
    await expect(page.getByRole('combobox')).toBeFocused()
    await keyboard.insertText(words)
    await expect(page.getByRole('option', { selected: true })).toContainText(chosen)
    await keyboard.press('Enter')
  }

  await window.app.evaluate(
    ({ dialog }, folder) => {
      dialog.showOpenDialog = () => Promise.resolve({ canceled: false, filePaths: [folder] })
    },
    makeFolder('notes', NOTES),
  )
  await expect(window.composer).toBeFocused()
  await press(window.button('Choose folder'))
  await expect(window.unsentSources).toHaveCount(1)
  await expect(window.composer).toBeFocused()
  await keyboard.insertText(QUESTION)
  await expectAccessible(page, 'welcome')
  await keyboard.press('F6')
  await keyboard.press('ControlOrMeta+Enter')

  await expect(window.button('Skip')).toBeVisible()
  await expectAccessible(page, 'clarifying question')
  await expect(window.composer).toBeFocused()
  await keyboard.insertText('The second')
  await keyboard.press('Enter')
  await expect(window.brief).toBeVisible()
  await expectAccessible(page, 'brief')
  await press(window.button('Approve'), 'Shift+Tab')

  await expect(window.lanes).toHaveCount(1)
  await expectAccessible(page, 'running')
  await keyboard.press('ControlOrMeta+.')
  await expect(window.status).toHaveText('Stopped')
  analyst.open()
  await keyboard.press('ControlOrMeta+l')
  await press(window.button('Resume'), 'Shift+Tab')
  await window.finished()

  await press(window.citations.first())
  await expect(window.highlight).toBeVisible()
  await expectAccessible(page, 'report and source')
  await keyboard.press('Escape')
  await expect(window.citations.first()).toBeFocused()

  await window.app.evaluate(
    ({ dialog }, filePath) => {
      dialog.showSaveDialog = () => Promise.resolve({ canceled: false, filePath })
    },
    join(scratch, 'report.docx'),
  )
  await press(window.button('Export'), 'Shift+Tab')
  await reach(window.dialog.getByRole('radio', { name: /^PDF/ }))
  await keyboard.press('ArrowDown', { delay: 50 })
  await expect(window.dialog.getByRole('radio', { name: /^Word/ })).toBeChecked()
  await expectAccessible(page, 'export')
  await press(window.button('Save…'))
  await expect(window.button('Show saved file')).toBeVisible()

  await keyboard.press('ControlOrMeta+n')
  await expect(window.report).toBeHidden()
  await keyboard.press('ControlOrMeta+k')
  await expect(page.getByRole('option').first()).toBeVisible()
  await expectAccessible(page, 'palette')
  await keyboard.press('Escape')
  await command('kilograms', '412 kilograms')
  await press(page.getByRole('button', { name: /^How this was researched/ }), 'Shift+Tab')
  await expect(window.lanes).toHaveCount(1)
  await expectAccessible(page, 'steps')
  await command('pin', 'Pin thread')
  await expect(window.history.getByRole('heading')).toHaveText(['Pinned'])

  await keyboard.press('ControlOrMeta+Shift+f')
  await keyboard.press('ArrowDown')
  await keyboard.press('Delete')
  await expect(window.history.getByRole('listitem')).toHaveCount(0)
  await keyboard.press('ControlOrMeta+z')
  await window.finished()

  await keyboard.press('ControlOrMeta+Shift+l')
  await expect(page.getByRole('main')).toContainText('harvest.md')
  await expectAccessible(page, 'library')
  await keyboard.press('ControlOrMeta+,')
  await reach(window.dialog.getByRole('tab').first())
  for (const tab of await window.dialog.getByRole('tab').all()) {
    await expect(tab).toHaveAttribute('aria-selected', 'true')
    await expectAccessible(page, `settings, ${await tab.innerText()}`)
    await keyboard.press('ArrowDown')
  }
  await keyboard.press('Escape')
  await expect(window.dialog).toBeHidden()
})
