import { expect as impatient } from '@playwright/test'
import type { FootnoteWindow } from '../../e2e/support/footnote-window'

const expect = impatient.configure({ timeout: 60_000 })
const QUESTION = 'How much did recall rise after a nap?'

/** One run of each kind as a user makes it, which ends with a source open. A research thread takes two follow-ups. */
export function runsIn(window: FootnoteWindow, folder: string, audited: string): (() => Promise<void>)[] {
  const { page } = window
  const runs = page.locator('[data-run]')
  const latest = runs.last()

  async function begin(kind: Parameters<FootnoteWindow['chooseKind']>[0]): Promise<void> {
    await goHome(window)
    await window.chooseKind(kind)
  }

  async function openCitations(): Promise<void> {
    await expect(window.status).toContainText('Done')
    const citations = latest.getByRole('button', { name: /^Citation \d+/ })
    for (const citation of [citations.first(), citations.last()]) {
      await citation.click()
      await expect(window.source).toBeVisible()
      await expect(window.highlight.or(window.source.locator('canvas[data-drawn=true]')).first()).toBeVisible()
    }
  }

  return [
    async () => {
      await begin('Research')
      await window.pick('Choose folder', [folder])
      await expect(window.unsentSources).toHaveCount(1)
      if (!(await window.options.innerText()).includes('Web')) await window.chooseOption('Web')
      await window.send(QUESTION)
      await window.button('Approve').click()
      await openCitations()
    },
    async () => {
      await window.send('And after a long nap?')
      await expect(window.answers).toHaveAttribute('aria-busy', 'false')
      await openCitations()
    },
    async () => {
      await window.button('Write an article').click()
      await window.button('Send').click()
      await expect(runs).toHaveCount(3)
      await openCitations()
    },
    async () => {
      await begin('Table')
      await window.ask('Sample size', folder)
      await window.button('Fill the table').click()
      await expect(window.status).toContainText('Done')
      await page.getByRole('grid', { name: 'Cells' }).getByRole('gridcell').first().click()
      await expect(window.source).toBeVisible()
    },
    async () => {
      await begin('Audit')
      await window.send(audited)
      await expect(page.getByRole('article', { name: 'Audit' })).toBeVisible()
      await openCitations()
    },
  ]
}

export async function goHome(window: FootnoteWindow): Promise<void> {
  await window.page.getByRole('button', { name: /^New research/ }).click()
  await expect(window.page.locator('[data-run]')).toHaveCount(0)
}
