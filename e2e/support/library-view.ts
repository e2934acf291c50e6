import type { Locator } from '@playwright/test'
import type { FootnoteWindow } from './footnote-window'

/** The library's page in a running Footnote. */
export class LibraryView {
  readonly page: Locator
  readonly rows: Locator
  readonly field: Locator
  readonly hits: Locator
  readonly indexing: Locator
  readonly states: Locator

  constructor(private readonly window: FootnoteWindow) {
    this.page = window.page.getByRole('region', { name: 'Library' })
    this.rows = this.page.locator('tr[data-index]')
    this.field = this.page.getByRole('searchbox')
    this.hits = this.page.getByRole('list', { name: 'Passages found' }).getByRole('button')
    this.indexing = this.page.getByRole('group', { name: 'Indexing' })
    this.states = this.page.getByRole('group', { name: 'State' }).getByRole('button')
  }

  async open(): Promise<void> {
    await this.window.page.getByRole('button', { name: /^Library/ }).click()
  }

  checkbox(name: string): Locator {
    return this.window.page.getByRole('checkbox', { name: `Pick ${name}`, exact: true })
  }

  row(name: string): Locator {
    return this.rows.filter({ has: this.checkbox(name) })
  }

  async command(name: string, item: string): Promise<void> {
    await this.window.button(`Actions for ${name}`).click()
    await this.window.page.getByRole('menuitem', { name: item }).click()
  }

  async search(query: string): Promise<void> {
    await this.field.fill(query)
    await this.field.press('Enter')
  }
}
