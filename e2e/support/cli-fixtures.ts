import { join } from 'node:path'
import { Cli } from './cli'
import { test as base } from './fixtures'

export const SAMPLE = join(import.meta.dirname, '../../resources/sample')

/** Commands use a model only in a test that asks for `model`, and a search engine only in one that asks for `web`. */
export const test = base.extend<{ cli: Cli }>({
  async cli({ scratch }, provide) {
    const cli = new Cli(scratch)
    await provide(cli)
    cli.killAll()
  },
  model({ cli, model }, provide) {
    Object.assign(cli.env, model.env)
    return provide(model)
  },
  provider({ cli, provider }, provide) {
    cli.env.OPENAI_BASE_URL = provider.baseUrl
    return provide(provider)
  },
  web({ cli, web }, provide) {
    Object.assign(cli.env, web.env)
    return provide(web)
  },
})
