import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/fixtures'

const accounts = (title: string, assets: number) =>
  `# ${title}\n\n## Balance sheet\n\n(in thousands)\n\n| Item | 2023 |\n| - | - |\n| Stock | 7 |\n| Total assets | ${assets} |\n`
const FILES = {
  'Bluefin 2023.md': accounts('Bluefin Fisheries accounts', 100),
  'Red Oak 2023.md': accounts('Red Oak Timber accounts', 300),
}

test('@ offers the folder’s files, and keeps the question to the one chosen', async ({ launch, makeFolder }) => {
  const window = await launch()
  await window.ask('What is the stock?', makeFolder('accounts', FILES))
  await window.approveAndFinish()

  const options = window.page.getByRole('option')
  await window.composer.pressSequentially('What are the total assets in @')
  await expect(options).toHaveCount(2)
  await expectAccessible(window.page, 'mentions')
  await window.composer.press('Escape')
  await expect(options).toHaveCount(0)
  await window.composer.pressSequentially('timb')
  await expect(options).toHaveText([/^Red Oak 2023\.md/])
  await window.composer.press('Enter')
  await expect(window.composer).toHaveValue('What are the total assets in @Red Oak 2023.md ')
  await window.composer.press('Enter')

  await expect(window.answers.getByRole('row')).toHaveText(['Item2023', 'Total assets300'])
  await expect(window.answers).toContainText('in thousands')
  await expect(window.unsentSources).toContainText('Only Red Oak 2023.md')
})
