import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { test as base, expect } from '@playwright/test'
import { type ScriptedModel, startScriptedModel } from '../../testing/scripted-model'
import { startWebServer, type WebServer } from '../../testing/web-server'
import { Cli } from './cli'
import { type Display, openDisplay } from './display'
import { FootnoteWindow } from './footnote-window'
import { launchElectron, type Variables } from './launch'
import { PAGES } from './pages'
import { type Provider, startProvider } from './provider'

/** With no GPU, a spinner alone takes a tenth of a core to draw. */
const SPARING = ['--disable-gpu', '--force-prefers-reduced-motion']

interface Fixtures {
  /** A temporary folder for this test alone. */
  scratch: string
  /** Writes files into a new folder of that name, and returns its path. */
  makeFolder: (name: string, files: Record<string, string | Uint8Array>) => string
  model: ScriptedModel
  /** `model`, at an address that also lists models and can be tested. */
  provider: Provider
  /** Serves `PAGES`, and a search engine that finds them. */
  web: WebServer
  /** Every launch of one test shares a data folder. */
  launch: (variables?: Variables) => Promise<FootnoteWindow>
}

export const test = base.extend<Fixtures, { display: Display }>({
  display: [
    async ({}, provide) => {
      const display = await openDisplay()
      await provide(display)
      display.close()
    },
    { scope: 'worker' },
  ],

  scratch: async ({}, provide) => {
    const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'footnote-')))
    await provide(scratch)
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
  },

  makeFolder: ({ scratch }, provide) =>
    provide((name, files) => {
      const folder = join(scratch, name)
      mkdirSync(folder, { recursive: true })
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, path)), { recursive: true })
        writeFileSync(join(folder, path), content)
      }
      return folder
    }),

  model: async ({}, provide) => {
    const model = await startScriptedModel()
    await provide(model)
    await model.close()
  },

  provider: async ({ model }, provide) => {
    const provider = await startProvider(model)
    await provide(provider)
    await provider.close()
  },

  web: async ({}, provide) => {
    const web = await startWebServer({ pages: PAGES })
    await provide(web)
    await web.close()
  },

  launch: async ({ scratch, display }, provide) => {
    const windows: FootnoteWindow[] = []
    const uncaught: Error[] = []
    await provide(async (variables = {}) => {
      const app = await launchElectron(scratch, { ...display.env, ...variables }, SPARING)
      const cli = new Cli(scratch)
      Object.assign(cli.env, variables)
      const window = new FootnoteWindow(app, await app.firstWindow(), cli)
      windows.push(window)
      window.page.on('pageerror', (error) => uncaught.push(error))
      await expect(window.page.locator('#root')).not.toBeEmpty()
      return window
    })
    for (const window of windows) {
      window.cli.killAll()
      await window.quit()
    }
    expect(uncaught).toEqual([])
  },
})

export { expect }

/** Holds a scripted reply back until the test has seen what comes before it. */
export function gate(): { opened: Promise<undefined>; open: () => void } {
  let open = (): void => {}
  const opened = new Promise<undefined>((resolve) => (open = () => resolve(undefined)))
  return { opened, open }
}
