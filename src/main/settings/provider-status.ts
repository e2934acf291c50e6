import { isLoopback, isNamedServer } from '@shared/contract/model-words'
import {
  knownProviderSchema,
  namedServerSchema,
  type ProviderId,
  type ProviderStatus,
} from '@shared/contract/providers'
import { baseUrlSchema, type Settings } from '@shared/contract/settings'
import { messageOf, UserError } from '@shared/errors'
import { countOf } from '@shared/format/words'
import type { Host } from '../platform/host'
import { providerOf, whereKeyGoes } from '../platform/providers'

interface ProviderFacts {
  settings: Settings
  env: Host['env']
  /** The names of the saved keys. */
  keyed: string[]
  /** The model that last passed a test at this provider, if that was at this address. */
  testedAt(provider: ProviderId, address: string): string | null
  readyBuiltinModels: string[]
}

export function statusOf(id: ProviderId, circumstances: ProviderFacts): ProviderStatus {
  const { settings, env, keyed, readyBuiltinModels } = circumstances
  const { label, kind, keyVariable = null, exampleAddress = null } = providerOf(id)
  const known = { id, label, kind, keyVariable, exampleAddress, address: null, key: null }
  if (kind === 'builtin') {
    return readyBuiltinModels.length > 0
      ? { ...known, state: 'ready', detail: `${countOf(readyBuiltinModels.length, 'model')} downloaded.` }
      : { ...known, state: 'unset', detail: 'Not downloaded. Download one in Settings, or choose a GGUF file.' }
  }

  let address: string | null
  try {
    address = addressOf(id, settings, env)
  } catch (error) {
    return { ...known, state: 'unset', detail: messageOf(error) }
  }
  if (address === null) return { ...known, state: 'unset', detail: 'No address. Enter one in Settings.' }

  const key = keyVariable && env[keyVariable] ? 'variable' : keyed.includes(secretNameAt(id, address)) ? 'saved' : null
  const placed = { ...known, address, key } as const
  if (settings.localOnly && !isLoopback(address)) {
    return { ...placed, state: 'blocked', detail: 'Blocked by Local only, since it is not on this machine.' }
  }
  if (key === null && needsKey(id, address)) {
    return { ...placed, state: 'unset', detail: `No key. Enter one ${whereKeyGoes(id)}.` }
  }
  const keyDetail = key === 'saved' ? 'Uses the saved key.' : `Uses the key in ${keyVariable}.`
  const model = circumstances.testedAt(id, address)
  if (model !== null) return { ...placed, state: 'ready', detail: `${model} passed its test.` }
  return { ...placed, state: 'untested', detail: key === null ? 'Needs its server to be running.' : keyDetail }
}

/** A key is required only at the provider's usual address. A server elsewhere may take none. */
export function needsKey(provider: ProviderId, address: string): boolean {
  const { kind, address: usual } = providerOf(provider)
  return kind === 'hosted' && (usual === null || address === usual)
}

/** A key is saved under its server's address, so that it goes to no other. Two named servers may share one. */
export function secretNameAt(provider: ProviderId, address: string): string {
  return isNamedServer(provider) ? `${address} ${provider}` : address
}

const OLLAMA_PORT = 11434

/** The known providers, with the named servers of the settings and of the variables after the unnamed one. */
export function providerIdsOf({ addresses }: Settings, env: Host['env']): ProviderId[] {
  const inVariables = Object.keys(env).flatMap((variable) => {
    const name = /^COMPATIBLE_(\w+)_BASE_URL$/.exec(variable)?.[1]
    return name ? `compatible/${name.toLowerCase().replaceAll('_', '-')}` : []
  })
  const named = new Set(
    [...Object.keys(addresses), ...inVariables].flatMap((id) => namedServerSchema.safeParse(id).data ?? []),
  )
  return knownProviderSchema.options.flatMap((id) => (id === 'compatible' ? [id, ...named] : id))
}

/** The variable's, else the saved one, else the usual one. Null where the provider has none. */
export function addressOf(provider: ProviderId, settings: Settings, env: Host['env']): string | null {
  const { addressVariable, address } = providerOf(provider)
  const value = addressVariable && env[addressVariable]
  return value ? readAddress(provider, value, addressVariable) : (settings.addresses[provider] ?? address)
}

/** People paste the endpoint as often as its base. `source` names where it was typed. */
export function readAddress(provider: ProviderId, text: string, source: string = 'The address'): string {
  const { api, address: usual, exampleAddress, basePath = '' } = providerOf(provider)
  const full = api === 'ollama' ? ollamaAddress(text) : text
  const url = baseUrlSchema.safeParse(full).success ? URL.parse(full) : null
  if (url === null) {
    throw new UserError(`${source} must be a full address, such as ${usual ?? exampleAddress}.`)
  }
  if (url.username || url.password) {
    throw new UserError(`${source} holds a user name or password. Leave it out, and enter a key instead.`)
  }
  const path = url.pathname.replace(/\/+$/, '').replace(/\/(?:chat\/completions|responses)$/, '')
  if (api !== 'openai') return url.origin + path.replace(/\/(?:v1(?:\/messages)?|api\/chat|api)$/, '')
  // Azure's portal shows a deployment's own address, in the form of its older API.
  if (provider === 'azure' && /^\/openai(?:\/deployments\/.*)?$/.test(path)) return url.origin + basePath
  if (url.hostname.startsWith('bedrock-mantle.')) return url.origin + (path || '/v1')
  return url.origin + (path || basePath)
}

/** OLLAMA_HOST also tells the server where to listen, so it often lacks a scheme, a port or a real host. */
function ollamaAddress(text: string): string {
  const bare = text.replace(/^::1?$/, '[$&]').replace(/^(?=:\d)/, '127.0.0.1')
  const full = bare.includes('://')
    ? bare
    : `http://${bare.replace(/^[^/]*/, (host) => (/:\d+$/.test(host) ? host : `${host}:${OLLAMA_PORT}`))}`
  return full.replace(/\/\/(?:0\.0\.0\.0|\[::\])(?=[:/]|$)/, '//127.0.0.1')
}

/** A SearXNG address without its `user:password`, which is saved as a key under `secretName`, for that server alone. */
export function splitLogin(typed: string): { address: string; login: string; secretName: string } {
  const url = URL.parse(typed)
  const secretName = `SearXNG at ${url?.origin}`
  if (!url?.username && !url?.password) return { address: typed, login: '', secretName }
  const login = `${url.username}:${url.password}`
  url.username = url.password = ''
  return { address: url.href.replace(/\/$/, ''), login, secretName }
}
