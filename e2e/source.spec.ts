import { PDFDocument } from 'pdf-lib'
import { annotate, layOutPdf, type PlacedText } from '../testing/pdf'
import { expectAccessible } from './support/accessibility'
import { filler } from './support/documents'
import { expect, test } from './support/fixtures'
import { LibraryView } from './support/library-view'

const heading = (text: string): PlacedText => ({ text, x: 72, y: 180, size: 16, bold: true })
const prose = (text: string, y: number): PlacedText => ({ text, x: 72, y, width: 460 })
const row = (y: number, ...cells: string[]): PlacedText[] =>
  cells.map((text, column) => ({ text, x: column === 0 ? 72 : 330 + 70 * column, y }))

const accounts = (): Promise<Uint8Array> =>
  layOutPdf([
    [heading('1 Harbour'), prose(`${filler(1)} That winter the owners of the`, 600)],
    [prose('night ferry raised the fare.', 100), prose('Figure 1. Fares by month', 400)],
    [
      heading('2 Accounts'),
      prose('Cargo landed (in thousands of dollars)', 580),
      ...row(620, '', '2019', '2018'),
      ...row(634, 'Oats', '1,514', '772'),
      ...row(648, 'Rye', '2,337', '2,444'),
    ],
    [...row(180, 'Barley', '3,105', '2,950'), ...row(194, 'Wheat', '4,020', '3,871')],
    [heading('3 Outlook'), prose(`${filler(5)}\n\n`.repeat(3), 220)],
  ])

async function annotatedAccounts(): Promise<Uint8Array> {
  const pdf = await PDFDocument.load(await accounts())
  annotate(pdf.getPage(1), 'Highlight', [121, 91, 195, 103], 'By how much?', { C: [1, 0.9, 0.2] })
  annotate(pdf.getPage(2), 'Underline', [72, 571, 138, 583], '', { C: [0.9, 0.2, 0.2] })
  annotate(pdf.getPage(4), 'Text', [40, 210, 60, 230], 'Compare with last year.', { C: [0.4, 0.7, 1] })
  return pdf.save()
}

test('read gives the outline, figures and tables of the pages asked for', async ({ launch, makeFolder }) => {
  const { cli } = await launch()
  const file = `${makeFolder('port', { 'a.pdf': await accounts() })}/a.pdf`
  expect(await cli.json(0, 'read', file, '--pages', '2-3')).toMatchObject({
    pages: [{ page: 2 }, { page: 3 }],
    outline: [{ level: 1, title: '2 Accounts', page: 3 }],
    figures: [{ page: 2, caption: 'Figure 1. Fares by month' }],
    tables: [{ page: 3, unit: 'in thousands of dollars' }],
  })
  expect((await cli.json(1, 'read', file, '--pages', '9')).error).toBe('There is no page 9: it has 5.')
  expect((await cli.json(2, 'read', file, '--pages', '3-2')).error).toContain('such as 3-7')
})

test('the source pane has an outline, a row’s header, a highlight on two pages, and the user’s own', async ({
  launch,
  makeFolder,
}) => {
  const window = await launch()
  const { source, page } = window
  const library = new LibraryView(window)
  const outline = source.getByRole('navigation', { name: 'Outline' })
  const current = outline.locator('[aria-current]')
  await library.open()
  await window.pick('Add a folder…', [makeFolder('port', { 'a.pdf': await annotatedAccounts() })])
  await expect(library.states).toHaveText(['All 1', 'Ready 1'])

  await library.search('night ferry')
  await library.hits.click()
  for (const name of ['Page 1', 'Page 2'])
    await expect(source.getByRole('figure', { name }).locator('[data-part=quote]').last()).toBeInViewport()

  await source.getByRole('button', { name: 'Your highlight: By how much?' }).focus()
  await expect(page.getByRole('tooltip')).toContainText('By how much?')
  const own = source.getByRole('navigation', { name: 'Your highlights and notes' })
  await own.getByRole('button', { name: '2 highlights and 1 note of yours' }).click()
  await expect(own.getByRole('listitem')).toContainText([/raised the fare\..*By how much\?/, 'Cargo landed', 'Compare'])
  await expectAccessible(page, 'the user’s highlights')
  await own.getByRole('button', { name: 'Cargo landed' }).click()
  await expect(source.getByRole('button', { name: 'Your underline', exact: true })).toBeInViewport()

  await library.search('barley')
  await library.hits.filter({ hasText: 'Barley' }).click()
  await expect(source.getByRole('region', { name: 'Cited rows' })).toContainText(
    /Cargo landed.*in thousands of dollars.*2019.*2018.*Barley/,
  )
  await outline.getByRole('button', { name: '2 Accounts' }).click()
  await expect(current).toContainText('2 Accounts')
  await expectAccessible(page, 'an outline and a cited row')

  await outline.getByRole('button', { name: '3 Outlook' }).click()
  await expect(source.getByRole('figure', { name: 'Page 5' })).toBeInViewport()
  await source.getByRole('region', { name: 'Pages of the source' }).press('Home')
  await expect(current).not.toContainText('3 Outlook')

  await window.showText()
  await outline.getByRole('listitem').getByRole('button', { name: '1 Harbour' }).click()
  await expect(source.getByText('the owners of the night ferry raised the fare.')).toBeInViewport()
  await expect(source.locator('[data-annotation=highlight]')).toHaveText('raised the fare.')
  await source.getByLabel('Text of the source').press('End')
  await expect(current).not.toContainText('1 Harbour')
})
