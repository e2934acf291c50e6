import { UserError } from '@shared/errors'
import type { Host } from '../platform/host'
import { ENGINES } from './engines'
import type { Engine } from './engines/engine'
import type { WebConfig } from './types'

const CROSSREF = 'https://api.crossref.org'

/** Variables override what is saved. */
export function webConfigFrom(env: Host['env'], saved: WebConfig['settings'] = {}): WebConfig {
  const engines = listOf(env.FOOTNOTE_SEARCH)
  return {
    engines: engines.length === 0 ? null : engines.filter((name) => name !== 'none' && name !== 'crossref'),
    settings: Object.fromEntries(
      ENGINES.flatMap(({ name, setting }) => (setting ? [[name, env[setting.variable] || saved[name] || null]] : [])),
    ),
    crossrefUrl: env.CROSSREF_URL || (engines.length === 0 || engines.includes('crossref') ? CROSSREF : null),
    allowHosts: listOf(env.FOOTNOTE_ALLOW_HOSTS),
  }
}

/** The names of the engines that a run may come to ask. With the web off, no other stands in for a scholarly index. */
export function enginesInReach(env: Host['env'], { web, scholarly }: { web: boolean; scholarly: boolean }): string[] {
  const named = webConfigFrom(env).engines
  const isBarred = ({ role }: (typeof ENGINES)[number]): boolean =>
    role === 'scholarly' ? !scholarly && !(web && named) : !web
  const barred = ENGINES.filter(isBarred).map(({ name }) => name)
  return (named ?? ENGINES.map(({ name }) => name)).filter((name) => !barred.includes(name))
}

function listOf(variable: string = ''): string[] {
  return [...new Set(variable.toLowerCase().match(/[^\s,]+/g))]
}

/** An engine with the key or address that it runs on. */
export interface ConfiguredEngine {
  engine: Engine
  setting: string | null
}

/** The engines that a run may use, in order. */
export function engineOrderFor(config: WebConfig, engines: readonly Engine[]): ConfiguredEngine[] {
  const configuredEngines = engines.map((engine) => ({
    engine,
    setting: config.settings[engine.name]?.trim() || null,
  }))
  // People run a SearXNG to keep their queries to themselves, so no public engine stands beside or behind it.
  const isOffered = ({ role, setting }: Engine): boolean =>
    !setting?.isRequired && (role === 'scholarly' || !config.settings.searxng?.trim())
  const engineOrder = config.engines?.map((name) => named(name, configuredEngines)) ?? [
    ...configuredEngines.filter(({ setting }) => setting !== null),
    ...configuredEngines.filter(({ engine, setting }) => setting === null && isOffered(engine)),
  ]
  engineOrder.forEach(checkSetting)
  if (config.crossrefUrl !== null && !isWebAddress(config.crossrefUrl))
    throw new UserError('CROSSREF_URL must be a URL that starts with http:// or https://. Correct it, or remove it.')
  return engineOrder
}

function isWebAddress(text: string): boolean {
  return /^https?:$/.test(URL.parse(text)?.protocol ?? '')
}

function named(name: string, configuredEngines: readonly ConfiguredEngine[]): ConfiguredEngine {
  const configured = configuredEngines.find(({ engine }) => engine.name === name)
  if (configured) return configured
  const names = configuredEngines.map(({ engine }) => engine.name).join(', ')
  throw new UserError(`There is no search engine “${name}”. In FOOTNOTE_SEARCH, choose among ${names}, or none.`)
}

function checkSetting({ engine: { label, setting: wanted }, setting }: ConfiguredEngine): void {
  if (!wanted) return
  const isAddress = wanted.kind === 'address'
  const place = `in Settings or ${wanted.variable}`
  if (setting === null) {
    if (!wanted.isRequired) return
    throw new UserError(
      `${label} needs ${isAddress ? 'an address' : 'a key'}. Give one ${place}, or use another engine.`,
    )
  }
  if (isAddress && !isWebAddress(setting)) {
    throw new UserError(
      `The address of ${label} must be a URL that starts with http:// or https://. Correct it ${place}.`,
    )
  }
  if (!isAddress && /[^!-~]/.test(setting)) {
    throw new UserError(`The key for ${label} holds a space or a character that no key has. Paste it again ${place}.`)
  }
}
