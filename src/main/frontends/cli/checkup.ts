import type { DataCheck } from '@shared/contract/data'
import type { SearchModels } from '@shared/contract/library'
import type { McpServer } from '@shared/contract/mcp'
import type { BuiltinModel, ModelRef, ModelTest, ProviderStatus } from '@shared/contract/providers'
import type { KeyName, Settings, SettingsView } from '@shared/contract/settings'
import { messageOf, UserError } from '@shared/errors'
import type { Host } from '../../platform/host'
import { webConfigFrom } from '../../web/config'
import { ENGINES } from '../../web/engines'
import { lineupFor } from '../../web/lineup'
import type { Workspace } from '../../workspace/types'

/** What `doctor` found. Outside scripts read these fields: add freely, rename nothing. */
export interface Checkup {
  /** The database is sound, and a run can use the active chain: it is empty, or one of its models answered. */
  ok: boolean
  home: string
  database: Omit<DataCheck, 'home'> & { ok: boolean }
  settings: Settings
  overrides: string[]
  problem: string | null
  localOnly: boolean
  chain: (ModelRef & ModelTest)[]
  /** The model that reads in place of the chain's, where one is chosen. */
  reader: (ModelRef & ModelTest) | null
  providers: ProviderStatus[]
  builtinModels: BuiltinModel[]
  searchModels: SearchModels
  search: { engines: string[]; problem: string | null }
  mcpServers: McpServer[]
  keychain: { available: boolean; savedKeys: KeyName[] }
}

/** Contacts the active chain's models, the reading model and the user's MCP servers, once each, and nothing else. */
export async function checkUp(workspace: Workspace, host: Host, onTest: (model: ModelRef) => void): Promise<Checkup> {
  const { home: _, ...data } = await workspace.call('checkData', undefined)
  const view = await workspace.call('getSettings', undefined)
  const { settings, overrides, problem } = view
  async function test(model: ModelRef): Promise<ModelRef & ModelTest> {
    onTest(model)
    return { ...model, ...(await workspace.call('testModel', model).catch(failedTest)) }
  }
  const chain: Checkup['chain'] = []
  // One at a time: two local models may not fit in memory together.
  for (const model of view.activeModels) chain.push(await test(model))
  const readerModel = activeReaderOf(view)
  const reader =
    readerModel &&
    (chain.find((one) => one.provider === readerModel.provider && one.model === readerModel.model) ??
      (await test(readerModel)))
  return {
    ok: data.damage === null && problem === null && (chain.length === 0 || chain.some(({ ok }) => ok)),
    home: host.home,
    database: { ok: data.damage === null, ...data },
    settings,
    overrides,
    problem,
    localOnly: settings.localOnly,
    chain,
    reader,
    // Asked for again, now that the tests have shown which are ready.
    providers: (await workspace.call('getSettings', undefined)).providers,
    builtinModels: await workspace.call('listBuiltinModels', undefined),
    searchModels: await workspace.call('getSearchModels', undefined),
    search: searchOf(view, host.env),
    mcpServers: await Promise.all(
      (await workspace.call('listMcpServers', undefined)).map(({ name }) =>
        workspace.call('checkMcpServer', { server: name }),
      ),
    ),
    keychain: { available: view.canEncryptKey, savedKeys: view.savedKeys },
  }
}

/** The saved reading model serves only beside the saved chain. */
export function activeReaderOf({ settings, activeModels, overrides }: SettingsView): ModelRef | null {
  return activeModels.length === 0 || overrides.includes('FOOTNOTE_MODEL') ? null : settings.readerModel
}

function failedTest(error: unknown): ModelTest {
  return { ok: false, message: messageOf(error) }
}

function searchOf({ settings, savedKeys }: SettingsView, env: Host['env']): Checkup['search'] {
  if (settings.localOnly) return { engines: [], problem: null }
  // The order depends on which keys there are, not on what they say.
  const saved = { ...Object.fromEntries(savedKeys.map((name) => [name, name])), searxng: settings.searxngUrl }
  try {
    return { engines: lineupFor(webConfigFrom(env, saved), ENGINES).map(({ engine }) => engine.name), problem: null }
  } catch (error) {
    if (error instanceof UserError) return { engines: [], problem: error.message }
    throw error
  }
}
