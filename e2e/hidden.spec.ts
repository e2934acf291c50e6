import { xlsxWithHiddenSheet } from '../testing/archives'
import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/fixtures'
import { LibraryView } from './support/library-view'

test('a hidden sheet is named in the library, and searched once it is included', async ({ launch, makeFolder }) => {
  const folder = makeFolder('mills', { 'mills.xlsx': xlsxWithHiddenSheet('Corn was ground.', 'Nine guineas a year.') })
  const window = await launch()
  const library = new LibraryView(window)
  await library.open()
  await window.pick('Add a folder…', [folder])
  await expect(library.row('mills.xlsx')).toContainText('Left out as hidden: the sheet “Wages”.')

  await window.button('Include…').click()
  await window.page.getByRole('checkbox', { name: 'the sheet “Wages”' }).check()
  await expectAccessible(window.page, 'the hidden content dialog')
  await window.button('Save').click()
  await expect(library.row('mills.xlsx')).not.toContainText('Left out')
  await expect(library.indexing).toHaveText('Up to date')
  await library.search('guineas')
  await expect(library.hits).toHaveText([/Nine guineas/])
})
