import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { makePdf } from '../testing/pdf'
import { expectAccessible } from './support/accessibility'
import { ANSWER, filler, NOTES, QUESTION } from './support/documents'
import { expect, test } from './support/fixtures'
import { LibraryView } from './support/library-view'

test('the library accounts for every file, follows the disk, and searches inside', async ({ launch, makeFolder }) => {
  const folder = makeFolder('apiary', {
    ...NOTES,
    'broken.pdf': '%PDF-1.7\n1 0 obj and nothing more',
    'yearbook.pdf': await makePdf([filler(3), 'Three young queens were marked with blue paint in June.']),
  })
  const window = await launch()
  const library = new LibraryView(window)

  await test.step('adding a folder', async () => {
    await library.open()
    await expect(library.page).toContainText('Your library is empty')
    await window.pick('Add a folder…', [folder])
    await expect(library.states).toHaveText(['All 4', 'Ready 3', 'Unreadable 1'])
    await expect(library.indexing).toHaveText('Up to date')
    await expect(library.row('broken.pdf')).toContainText(/damaged.*Unreadable/)
    await expect(library.row('harvest.md')).toContainText('Harvest notes')
    await expectAccessible(window.page, 'the library')
    await library.states.last().click()
    await expect(library.rows).toHaveText([/broken/])
    await library.states.first().click()
  })

  await test.step('declining the search models', async () => {
    await expect(library.page).toContainText(/\d MB\) are downloaded once from Hugging Face/)
    await library.page.getByRole('button', { name: /^No thanks/ }).click()
    await expect(library.page).not.toContainText('Hugging Face')
    const tab = await window.openSettings('Library')
    for (const name of ['Search by meaning', 'Check claims on this computer'])
      await expect(tab.getByRole('switch', { name })).not.toBeChecked()
    await tab.getByRole('radio', { name: 'Multilingual' }).click()
    await expect(tab).toContainText('embedded again')
    await window.button('Save').click()
    await window.openSettings('Library')
    await expect(tab.getByRole('radio', { name: 'Multilingual' })).toBeChecked()
    await window.button('Cancel').click()
  })

  await test.step('adding, editing and deleting on disk', async () => {
    writeFileSync(join(folder, 'wax.md'), 'The beeswax candles sold for nine pounds each.')
    writeFileSync(join(folder, 'harvest.md'), `# The second harvest\n\n${ANSWER}`)
    rmSync(join(folder, 'broken.pdf'))
    await expect(library.states).toHaveText(['All 4', 'Ready 4'])
    await expect(library.rows).toHaveText([/fences/, /The second harvest/, /wax/, /yearbook/])
  })

  await test.step('opening a file from the keyboard', async () => {
    await library.row('fences.txt').getByRole('button').first().focus()
    for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await window.page.keyboard.press(key)
    await expect(window.source).toContainText('beeswax candles')
    await window.page.keyboard.press('Escape')
    await expect(library.row('wax.md').getByRole('button').first()).toBeFocused()
  })

  await test.step('searching inside', async () => {
    await library.search('queen paint')
    await expect(library.hits).toHaveText([/p\. 2/])
    await expect(library.hits.locator('mark')).toHaveText(['queens', 'paint'])
    await library.hits.click()
    await expect(window.source).toContainText('Page 2 of 2')
    await window.showText()
    await expect(window.highlight).toContainText('blue paint')
    writeFileSync(join(folder, 'stock.csv'), 'Site,Frames\nOrchard,40')
    await expect(async () => {
      await library.search('frames orchard')
      await expect(library.hits.first()).toContainText(/Site \| Frames\s*Orchard \| 40/, { timeout: 500 })
    }).toPass()
    await library.search('zeppelin')
    await expect(library.page).toContainText('Nothing found for “zeppelin”')
  })

  await test.step('removing the folder', async () => {
    await window.button('Folder: apiary').click()
    await window.page.getByRole('menuitem', { name: 'Remove from the library' }).click()
    await expect(window.dialog).toContainText('The files themselves are not touched')
    await window.button('Remove').click()
    await expect(library.page).toContainText('Your library is empty')
  })
})

test('picked files are researched, and their citations outlast an edit and forgetting @slow', async ({
  launch,
  makeFolder,
}) => {
  const rumour = 'A neighbour guessed that the orchard hives produced 900 kilograms of honey.'
  const folder = makeFolder('apiary', { ...NOTES, 'gates.txt': 'Both gates were oiled.', 'rumour.md': rumour })
  const window = await launch()
  const library = new LibraryView(window)
  const sources = window.report.getByRole('region', { name: 'References' })

  await test.step('a folder chosen for a question joins the library', async () => {
    await window.pick('Choose folder', [folder])
    await library.open()
    await expect(library.states).toHaveText(['All 4', 'Ready 4'])
  })

  await test.step('correcting details', async () => {
    await library.command('harvest.md', 'Edit details')
    await window.dialog.getByLabel('Title').fill('The honey ledger')
    await window.dialog.getByLabel('Authors').fill('The apiary')
    await window.dialog.getByLabel('Kind').fill('Account book')
    await window.dialog.getByLabel('Period covered').fill('last summer')
    await window.dialog.getByLabel('Year or date').fill('24')
    await window.button('Save').click()
    await expect(window.dialog.getByRole('alert')).toContainText('four digits')
    await window.dialog.getByLabel('Year or date').fill('2024')
    await window.button('Save').click()
    await expect(library.row('harvest.md')).toContainText(/The honey ledger.*Account book · last summer.*2024/)
  })

  await test.step('the report and its follow-up cite only the pick', async () => {
    await library.checkbox('fences.txt').click()
    await library.checkbox('harvest.md').click({ modifiers: ['Shift'] })
    await window.button('Research these 3 files').click()
    await expect(window.unsentSources).toHaveText(['apiary', 'Only 3 picked files'])
    await window.send(QUESTION)
    await window.approveAndFinish()
    await expect(sources.getByRole('listitem')).toHaveText([/The honey ledger.*2024.*§ Harvest notes/])

    await expect(window.unsentSources).toHaveText(['Only 3 picked files'])
    await window.chooseKind('Research')
    await window.send('What did the neighbour guess about the orchard hives?')
    await window.button('Approve').click()
    await expect(window.page.getByRole('article')).toHaveCount(2)
    await window.finished()
    await expect(window.conversation).not.toContainText('900 kilograms')
  })

  await test.step('a citation opens after an edit, and says so', async () => {
    writeFileSync(join(folder, 'harvest.md'), '# Harvest notes\n\nThe figures were withdrawn.')
    await window.conversation
      .getByRole('button', { name: /^Citation 1/ })
      .first()
      .click()
    await expect(window.highlight).toHaveText(ANSWER)
    await expect(window.source).toContainText('The file has since been edited. This is the copy')
  })

  await test.step('reverting, forgetting and restoring', async () => {
    writeFileSync(join(folder, 'harvest.md'), NOTES['harvest.md'])
    await expect(window.source).not.toContainText('since been edited')
    await window.page.keyboard.press('Escape')
    await library.open()
    await library.command('harvest.md', 'Edit details')
    await window.button('Revert to the file’s own').click()
    await expect(library.row('harvest.md')).toContainText('Harvest notes')

    await library.command('harvest.md', 'Forget')
    await window.button('Forget').click()
    await expect(library.page).toContainText(`1 thread cites it and keeps a copy until deleted: ${QUESTION}`)
    await expect(library.row('harvest.md')).toContainText('Forgotten')
    await library.search('412')
    await window.button('Back to the files').click()
    await library.command('harvest.md', 'Restore')
    await expect(library.states).toHaveText(['All 4', 'Ready 4'])
  })
})
