import { renameSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { ANSWER, NOTES, QUESTION } from './support/documents'
import { expect, test } from './support/fixtures'

test('a refused question is explained, and nothing typed is lost', async ({ launch, makeFolder, scratch }) => {
  const window = await launch()
  await window.send('   ')
  await expect(window.composerAlert).toContainText('The question is empty')

  await window.chooseOption('Web')
  await window.send(QUESTION)
  await expect(window.composerAlert).toContainText(/folder/i)

  await window.pick('Choose folder', [makeFolder('bare', {})])
  await expect(window.composerAlert).toContainText('bare: The folder is empty')
  await expect(window.unsentSources).toHaveCount(0)

  const folder = makeFolder('notes', NOTES)
  await window.pick('Add files', [join(scratch, 'gone.pdf'), join(folder, 'harvest.md')])
  await expect(window.composerAlert).toContainText('gone.pdf: It does not exist')
  await window.button('Remove harvest.md').click()

  await window.pick('Choose folder', [folder])
  await expect(window.unsentSources).toHaveText(['notes'])
  renameSync(folder, `${folder}-moved`)
  await window.button('Send').click()
  await expect(window.composerAlert).toContainText('does not exist')
  await expect(window.composer).toHaveValue(QUESTION)
  await expect(window.history).toHaveText('Your research will be listed here.')

  renameSync(`${folder}-moved`, folder)
  await window.button('Send').click()
  await expect(window.brief).toBeVisible()
})

test('bad files are each accounted for, and the good ones are still used', async ({ launch, makeFolder }) => {
  const outside = makeFolder('outside', { 'private.md': 'The orchard hives produced secret honey.' })
  const folder = makeFolder('mixed', {
    ...NOTES,
    'corrupt.pdf': '%PDF-1.7\nnot really',
    'empty.txt': '',
    'program.bin': new Uint8Array([0, 1, 2, 0, 255, 0, 7, 0, 0, 0]),
  })
  symlinkSync(join(outside, 'private.md'), join(folder, 'link.md'))
  const window = await launch()
  await window.ask('"orchard hives" AND honey* (produced OR -"', folder)
  await window.approveAndFinish()

  await expect(window.report).toContainText(ANSWER)
  await expect(window.report).not.toContainText('secret honey')
  await window.showTab('Sources')
  await expect(window.coverage).toContainText('6 files: 1 cited, 1 read')
  await window.coverage.scrollIntoViewIfNeeded()
  for (const [name, reason] of [
    ['corrupt.pdf', /damaged/i],
    ['empty.txt', /is empty/i],
    ['program.bin', /read/i],
    ['link.md', /outside the folder/],
  ] as const) {
    await expect(window.coverage.getByText(name, { exact: true }).locator('+ p')).toContainText(reason)
  }

  await window.chooseKind('Research')
  await window.send('What is the boiling point of tungsten?')
  await window.button('Approve').click()
  await expect(window.page.getByRole('article')).toHaveCount(2)
  await window.finished()
  await expect(window.report).toContainText(/no passage|nothing/i)
  await expect(window.citations).toHaveCount(0)
})

test('HTML in a source or from the model stays text', async ({ launch, makeFolder, model }) => {
  const markup = '<img src=x onerror="document.title=1"><b>bold</b>'
  model.script = ({ role }) => (role === 'writer' ? { text: `# Honey\n\nIt says \`${markup}\` [E1].` } : undefined)
  const window = await launch(model.env)
  await window.ask(QUESTION, makeFolder('notes', { 'page.txt': `The orchard hives gave honey ${markup} in May.` }))
  await window.approveAndFinish()
  await window.citations.first().click()

  await expect(window.report).toContainText(markup)
  await expect(window.highlight).toContainText(markup)
  await expect(window.page.locator('img, b')).toHaveCount(0)
})
