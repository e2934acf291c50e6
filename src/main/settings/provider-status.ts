import { isNamedServer } from '@shared/contract/model-words'
import type { ProviderId, ProviderStatus } from '@shared/contract/providers'
import type { Settings } from '@shared/contract/settings'
import { messageOf } from '@shared/errors'
import { countOf } from '@shared/format/words'
import { isLoopback } from '@shared/loopback'
import type { Host } from '../platform/host'
import { providerOf, whereKeyGoes } from '../platform/providers'
import { addressOf } from './addresses'

export interface Circumstances {
  settings: Settings
  env: Host['env']
  /** The names of the saved keys. */
  keyed: string[]
  /** The model that last passed a test at this provider, if that was at this address. */
  testedAt(provider: ProviderId, address: string): string | null
  readyBuiltinModels: string[]
}

export function statusOf(id: ProviderId, circumstances: Circumstances): ProviderStatus {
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

/** At any other address there may be a server that takes none. */
export function needsKey(provider: ProviderId, address: string): boolean {
  const { kind, address: usual } = providerOf(provider)
  return kind === 'hosted' && (usual === null || address === usual)
}

/** A key is saved under its server's address, so that it goes to no other. Two named servers may share one. */
export function secretNameAt(provider: ProviderId, address: string): string {
  return isNamedServer(provider) ? `${address} ${provider}` : address
}
