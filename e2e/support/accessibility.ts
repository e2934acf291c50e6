import { expect, type Page } from '@playwright/test'
import axe from 'axe-core'

const THEMES = ['light', 'dark'] as const

/** Fails the test if axe finds a serious or critical violation in what the page shows now, in either theme. */
export async function expectAccessible(page: Page, screen: string): Promise<void> {
  // The debugger's evaluation is not bound by the page's content security policy.
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source)
  for (const colorScheme of THEMES) {
    // Colours are measured at once, so none may be on its way from one theme to the other.
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    expect.soft(await page.evaluate(seriousViolations), `${screen}, ${colorScheme}`).toEqual([])
  }
  await page.emulateMedia({ colorScheme: null, reducedMotion: null })
}

async function seriousViolations(): Promise<string[]> {
  const injected = Reflect.get(window, 'axe') as typeof axe
  const { violations } = await injected.run({ resultTypes: ['violations'], preload: false })
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`))
}
