import { expect, type Locator, type Page } from '@playwright/test'
import type { Cli } from './cli'

/** Footnote's page, driven as a user would drive it. */
export class FootnotePage {
  readonly composer: Locator
  readonly composerAlert: Locator
  readonly unsentSources: Locator
  readonly history: Locator
  readonly status: Locator
  readonly conversation: Locator
  readonly steps: Locator
  readonly lanes: Locator
  readonly brief: Locator
  readonly report: Locator
  readonly answers: Locator
  readonly citations: Locator
  readonly coverage: Locator
  readonly source: Locator
  readonly highlight: Locator
  readonly dialog: Locator
  readonly firstRun: Locator
  readonly settingsButton: Locator
  readonly estimate: Locator
  readonly usage: Locator
  /** The composer's menu of depth and where to look, whose button says what is chosen. */
  readonly options: Locator

  constructor(
    readonly page: Page,
    /** The command line, with the same data folder and variables. */
    readonly cli: Cli,
  ) {
    const composer = page.getByRole('region', { name: 'Composer' })
    this.composer = composer.getByRole('textbox').first()
    this.options = composer.getByRole('button', { name: /^Options:/ })
    this.composerAlert = composer.getByRole('alert')
    this.unsentSources = composer.getByRole('listitem')
    this.history = page.getByRole('navigation', { name: 'History' })
    this.status = page.getByRole('status', { name: 'Status' })
    this.conversation = page.getByRole('region', { name: 'Conversation' })
    this.steps = page.getByRole('list', { name: 'Steps' })
    this.lanes = page.getByRole('list', { name: 'Researchers' }).locator('> li')
    this.brief = page.getByRole('region', { name: 'Research brief' })
    this.report = page.getByRole('article', { name: 'Report' }).last()
    this.answers = page.getByRole('article', { name: 'Answer' })
    this.citations = this.report.getByRole('button', { name: /^Citation \d+/ })
    this.coverage = this.report.getByRole('region', { name: 'Coverage' })
    this.source = page.getByRole('complementary', { name: 'Source' })
    this.highlight = this.source.locator('mark')
    this.dialog = page.getByRole('dialog')
    this.firstRun = page.getByRole('region', { name: 'First run' })
    this.settingsButton = page.getByRole('button', { name: /^Settings/ })
    this.estimate = this.brief.getByRole('note', { name: 'Estimate' })
    this.usage = page.getByRole('region', { name: 'Usage' }).last()
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true })
  }

  async send(text: string): Promise<void> {
    await this.composer.fill(text)
    await this.composer.press('Enter')
  }

  async skipSetUp(): Promise<void> {
    await this.button('Start with Quotes only').click()
    await expect(this.firstRun).toBeHidden()
  }

  async openSettings(tab: string): Promise<Locator> {
    await this.settingsButton.click()
    await this.dialog.getByRole('tab', { name: tab, exact: true }).click()
    return this.dialog.getByRole('tabpanel')
  }

  async chooseKind(kind: 'Ask' | 'Research' | 'Article' | 'Table' | 'Audit' | 'Refresh report'): Promise<void> {
    await this.page.getByRole('button', { name: /^Kind:/ }).click()
    await this.page
      .getByRole('menuitemradio')
      .filter({ has: this.page.getByText(kind, { exact: true }) })
      .click()
    await expect(this.composer).toBeFocused()
  }

  async chooseOption(label: 'Documents' | 'Web' | 'Scholarly' | 'Quick' | 'Standard' | 'Deep'): Promise<void> {
    const before = await this.options.innerText()
    await this.options.click()
    await this.page.getByRole('menu').getByText(label, { exact: true }).click()
    await expect(this.options).not.toHaveText(before)
  }

  async showTab(name: 'Report' | 'Sources' | 'Edits'): Promise<void> {
    await this.report.getByRole('tab', { name }).click()
  }

  /** Turns the source pane from a PDF's pages to its text. */
  async showText(): Promise<void> {
    await this.source.getByRole('radio', { name: 'Text' }).click()
  }

  async showSteps(): Promise<void> {
    await this.page.getByRole('button', { name: /^How this was researched/ }).click()
  }

  async approveAndFinish(): Promise<void> {
    await this.button('Approve').click()
    await this.finished()
  }

  async finished(): Promise<void> {
    await expect(this.status).toContainText('Done')
    await expect(this.report).toHaveAttribute('aria-busy', 'false')
  }

  async openThread(title: string): Promise<void> {
    await this.history.getByText(title).click()
  }

  /** A drag from outside the window, through Chromium's own input pipeline. */
  async drop(files: string[]): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page)
    const drag = (type: 'dragEnter' | 'dragOver' | 'drop'): Promise<unknown> =>
      session.send('Input.dispatchDragEvent', {
        type,
        x: 120,
        y: 400,
        data: { items: [], files, dragOperationsMask: 1 },
      })
    const overlay = this.page.getByText(/^Drop (files or folders to research them|the text to audit|to add to)/)
    await drag('dragEnter')
    await drag('dragOver')
    await expect(overlay).toBeVisible()
    await drag('drop')
    await expect(overlay).toBeHidden()
    await session.detach()
  }
}
