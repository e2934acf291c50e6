import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test as base } from '@playwright/test'
import { type ScriptedModel, startScriptedModel } from '../testing/scripted-model'
import { startWebServer, type WebServer } from '../testing/web-server'
import { Cli } from './support/cli'
import { PAGES } from './support/pages'
import { type Provider, startProvider } from './support/provider'

export const SAMPLE = join(import.meta.dirname, '../resources/sample')

/** Commands use a model only in a test that asks for `model`, and a search engine only in one that asks for `web`. */
export const test = base.extend<{ cli: Cli; model: ScriptedModel; provider: Provider; web: WebServer }>({
  async cli({}, use) {
    const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'footnote-cli-')))
    const cli = new Cli(root)
    await use(cli)
    cli.killAll()
    rmSync(root, { recursive: true, maxRetries: 5 })
  },
  async model({ cli }, use) {
    const model = await startScriptedModel()
    Object.assign(cli.env, model.env)
    await use(model)
    await model.close()
  },
  async provider({ cli, model }, use) {
    const provider = await startProvider(model)
    cli.env.OPENAI_BASE_URL = provider.baseUrl
    await use(provider)
    await provider.close()
  },
  async web({ cli }, use) {
    const web = await startWebServer({ pages: PAGES })
    Object.assign(cli.env, web.env)
    await use(web)
    await web.close()
  },
})
