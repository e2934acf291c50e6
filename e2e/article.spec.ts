import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { tagged } from '../testing/cooperative-model'
import { expectAccessible } from './support/accessibility'
import { ANSWER, NOTES, QUESTION } from './support/documents'
import { expect, gate, test } from './support/fixtures'

const SEO = { title: 'Honey: yes or no?', description: 'What the orchard hives gave.', keywords: ['honey', 'no'] }

test('a report is revised, then becomes an article with its SEO package and handoffs @slow', async ({
  launch,
  makeFolder,
  model,
  scratch,
}) => {
  const [writing, editing] = [gate(), gate()]
  model.script = ({ role }) =>
    role === 'seo'
      ? { json: SEO }
      : role === 'article'
        ? writing.opened
        : role === 'editor'
          ? editing.opened
          : undefined
  const window = await launch(model.env)
  const { page } = window
  const article = page.getByRole('article', { name: 'Article' })
  const handoffs = page.getByRole('list', { name: 'Handoffs' }).getByRole('listitem')
  await window.chooseKind('Article')
  await window.chooseKind('Research')
  await window.ask(QUESTION, makeFolder('apiary', NOTES))
  await window.approveAndFinish()

  await test.step('the palette readies a revision, and only the latest report can be built on', async () => {
    await page.keyboard.press('ControlOrMeta+K')
    await window.dialog.getByRole('combobox').fill('revise')
    await page.keyboard.press('Enter')
    await expect(window.button('Kind: Revise report')).toBeVisible()
    await expect(window.composer).toBeFocused()
    await window.send('Make it shorter')
    await expect(page.getByRole('article', { name: 'Report' })).toHaveCount(2)
    await window.finished()
    expect(model.requests.findLast(({ role }) => role === 'writer')?.text).toContain('Make it shorter')
    await expect(window.button('Write an article')).toHaveCount(1)
  })

  await test.step('an article needs no words, and takes an audience, a tone and a length', async () => {
    await window.button('Write an article').click()
    await expect(window.button('Kind: Article from report')).toBeVisible()
    await expect(window.options).toBeHidden()
    await page.getByLabel('Audience').fill('new beekeepers')
    await window.button('Length: Medium').click()
    await page.getByRole('menuitemradio', { name: 'Short' }).click()
    await expectAccessible(page, 'a commission')
    await window.button('Send').click()
  })

  await test.step('the log is live, before there is a draft and beside one', async () => {
    await expect(handoffs).toHaveText([/To the researcher/, /To the writer.*It is the turn of the writer/])
    await expect(window.button('Write it now')).toBeHidden()
    writing.open()
    await article.getByRole('tab', { name: 'Handoffs 3' }).click()
    await expect(handoffs.last()).toHaveAttribute('aria-busy', 'true')
    editing.open()
    await expect(handoffs).toHaveText([/researcher/, /writer/, /editor/, /SEO/, /Finished/])
    await expect(window.status).toContainText('Done')
    await expectAccessible(page, 'the handoffs')

    const request = model.requests.find(({ role }) => role === 'article')!
    expect(['topic', 'audience', 'length'].flatMap((name) => tagged(name, request))).toEqual([
      'What the documents say',
      'new beekeepers',
      expect.stringContaining('500 words'),
    ])
  })

  await test.step('its package is copied and exported, and its citation opens', async () => {
    await article.getByRole('tab', { name: 'SEO' }).click()
    await expect(article.getByRole('term').first()).toHaveText('Title 17 of 60 characters')
    await window.button('Copy the slug').click()
    await expect.poll(() => window.app.evaluate(({ clipboard }) => clipboard.readText())).toBe('honey-yes-or-no')
    await expectAccessible(page, 'the SEO package')

    await window.app.evaluate(({ dialog }, folder) => {
      dialog.showSaveDialog = async (...args: unknown[]) => {
        const { defaultPath } = args.at(-1) as { defaultPath: string }
        return { canceled: false, filePath: `${folder}/${defaultPath.split(/[/\\]/).at(-1)}` }
      }
    }, scratch)
    await article.getByRole('button', { name: 'Export' }).click()
    await window.dialog.getByRole('radio', { name: 'Markdown' }).click()
    await window.button('Save…').click()
    await expect(window.button('Show saved file')).toBeVisible()
    expect(readFileSync(join(scratch, 'honey-yes-or-no.md'), 'utf8')).toMatch(/^---\ntitle: "Honey: yes or no\?"\n/)

    await article.getByRole('tab', { name: 'Article' }).click()
    await article
      .getByRole('button', { name: /^Citation 1/ })
      .first()
      .click()
    await expect(window.highlight).toHaveText(ANSWER)
  })
})
