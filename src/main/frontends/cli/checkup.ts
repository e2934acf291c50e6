import { describeMissing, describeMoment, type DataCheck } from '@shared/contract/data'
import type { LocalModel, SearchModels } from '@shared/contract/library'
import { describeTools, type McpServer } from '@shared/contract/mcp'
import { describeBuiltin, describeBytes, describeCap, referenceOf, STANDINGS } from '@shared/contract/model-words'
import type { BuiltinModel, ModelRef, ModelTest, ProviderStatus } from '@shared/contract/providers'
import type { KeyName, Settings, SettingsView } from '@shared/contract/settings'
import { messageOf, UserError } from '@shared/errors'
import { countOf } from '@shared/format/words'
import type { Host } from '../../platform/host'
import { engineOrderFor, webConfigFrom } from '../../web/config'
import { ENGINES } from '../../web/engines'
import type { Workspace } from '../../workspace/types'
import { oneLine, wrap, type Screen, type Style } from './terminal/text'

/** What `doctor` found. Outside scripts read these fields: add freely, rename nothing. */
interface Checkup {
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
    return {
      engines: engineOrderFor(webConfigFrom(env, saved), ENGINES).map(({ engine }) => engine.name),
      problem: null,
    }
  } catch (error) {
    if (error instanceof UserError) return { engines: [], problem: error.message }
    throw error
  }
}

interface Row {
  name: string
  text: string
  /** Left out where it is neither good nor bad. */
  ok?: boolean
}

const MAX_NAME_WIDTH = 26

export function renderCheckup(checkup: Checkup, screen: Screen): string {
  const sections: Record<string, Row[]> = {
    Settings: settingsRows(checkup),
    'Your data': dataRows(checkup),
    Providers: checkup.providers.map((status) => ({
      name: status.label,
      text: `${STANDINGS[status.state]} · ${status.detail}`,
      ok: status.state === 'ready' || undefined,
    })),
    'Built-in models': checkup.builtinModels.map((model) => ({
      name: model.label,
      text: [describeBuiltin(model), ...(model.problem === null ? [] : [model.problem])].join(' · '),
      ok: model.state === 'ready' || undefined,
    })),
    'Local models': [...searchModelRows(checkup), checkerRow(checkup)],
    'MCP servers': mcpRows(checkup),
    'Active chain': chainRows(checkup),
  }
  const names = Object.values(sections).flatMap((rows) => rows.map(({ name }) => name.length))
  const width = Math.min(MAX_NAME_WIDTH, Math.max(...names))

  function render({ name, text, ok }: Row): string {
    const [colour, mark]: [Style, string] = ok === undefined ? ['dim', ' '] : ok ? ['green', '✓'] : ['red', '✗']
    const lead = `${screen.paint(colour, mark)} ${oneLine(name).padEnd(width)}  `
    const indent = ' '.repeat(width + 4)
    return name.length > width
      ? `${lead.trimEnd()}\n${wrap(oneLine(text), screen.width, indent)}`
      : wrap(oneLine(text), screen.width, lead)
  }

  const blocks = Object.entries(sections).map(([title, rows]) => [screen.paint('bold', title), ...rows.map(render)])
  return [...blocks.map((lines) => lines.join('\n')), verdictOf(checkup)].join('\n\n')
}

function settingsRows({ home, settings, overrides, localOnly, search, keychain, reader }: Checkup): Row[] {
  const { cap, contextTokens, tracing } = settings
  const engines = localOnly ? 'Off under Local only' : search.engines.join(', ') || 'None'
  const keys = `Saved keys: ${keychain.savedKeys.join(', ') || 'none'}.`
  return [
    { name: 'Data folder', text: home },
    { name: 'Overridden by', text: overrides.join(', ') || 'No variables' },
    {
      name: 'Reading model',
      text: reader ? `${referenceOf(reader)} · ${reader.message}` : 'The chain’s',
      ok: reader?.ok,
    },
    { name: 'Context size', text: `${contextTokens.toLocaleString('en-US')} tokens` },
    { name: 'Cap', text: describeCap(cap) },
    { name: 'Local only', text: localOnly ? 'On' : 'Off' },
    { name: 'LangSmith tracing', text: tracing ? 'On' : 'Off' },
    { name: 'Search', text: search.problem ?? engines, ok: search.problem === null ? undefined : false },
    {
      name: 'Keychain',
      text: keychain.available
        ? keys
        : `${keys} A key that the window encrypted cannot be read here: set its variable.`,
    },
  ]
}

function dataRows({ database }: Checkup): Row[] {
  const { ok, automaticCopy, missingCopies, foreignCopies, setAside } = database
  const describe = (copy: typeof automaticCopy): string | null =>
    copy && `${describeMoment(copy.savedAt)} · ${copy.file}`
  const foreign = `${countOf(foreignCopies, 'file')} in snapshots/, which an earlier database saved, and this one leaves alone.`
  return [
    { name: 'Database', text: ok ? 'Sound' : 'Damaged', ok },
    { name: 'Automatic copy', text: describe(automaticCopy) ?? 'None yet' },
    ...(missingCopies > 0 ? [{ name: 'Saved copies', text: describeMissing(missingCopies), ok: false }] : []),
    ...(foreignCopies > 0 ? [{ name: 'Earlier copies', text: foreign }] : []),
    ...setAside.map(({ folder, copy }) => ({ name: 'Set aside', text: describe(copy) ?? folder })),
  ]
}

function searchModelRows({ searchModels: { consent, models } }: Checkup): Row[] {
  if (consent === 'off') return [{ name: 'Search', text: 'Off. Your files are searched by keyword.' }]
  return models.map((model) => ({
    name: model.role === 'embedder' ? 'Embedder' : 'Reranker',
    ...standingOfLocal(model, consent === 'on'),
  }))
}

function checkerRow({ searchModels: { checking, checker } }: Checkup): Row {
  return {
    name: 'Claim checker',
    ...(checking === 'off' ? { text: 'Off' } : standingOfLocal(checker, checking === 'on')),
  }
}

function standingOfLocal({ name, state, totalBytes, problem }: LocalModel, isAllowed: boolean): Omit<Row, 'name'> {
  if (problem !== null) return { text: `${name} · ${problem}`, ok: false }
  if (state === 'ready') return { text: `${name} · Downloaded`, ok: true }
  const how = isAllowed
    ? 'It is fetched when first needed.'
    : 'Allow it in Settings, or set FOOTNOTE_LOCAL_MODELS=download.'
  return { text: `${name} · Not downloaded (${describeBytes(totalBytes)}). ${how}` }
}

function mcpRows({ mcpServers }: Checkup): Row[] {
  if (mcpServers.length === 0) return [{ name: 'None', text: 'Add your own in Settings.' }]
  return mcpServers.map(({ name, status, reason, tools }) => ({
    name,
    text: reason ?? describeTools(tools),
    ok: status === 'blocked' ? undefined : status === 'ready',
  }))
}

function chainRows({ chain, problem }: Checkup): Row[] {
  const rows = chain.map(({ ok, message, ...model }) => ({ name: referenceOf(model), text: message, ok }))
  if (problem !== null) return [...rows, { name: 'Problem', text: problem, ok: false }]
  return rows.length > 0 ? rows : [{ name: 'Quotes only', text: 'No model is chosen, and none is needed.', ok: true }]
}

function verdictOf({ ok, database, chain, reader, search }: Checkup): string {
  if (!database.ok) return 'No run can start until the database has been restored.'
  if (!ok) return 'No run can use this chain. Correct what is marked, or set FOOTNOTE_MODEL=none for Quotes only.'
  if (reader?.ok === false) return 'The chain works, but the reading model fails. Choose another in Settings.'
  if (search.problem !== null)
    return 'No run can use the web until the search is corrected. Your documents can be researched.'
  return chain.every((model) => model.ok) ? 'Ready to research.' : 'Ready to research, though part of the chain fails.'
}
