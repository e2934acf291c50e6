import { messageOf } from '@shared/errors'
import type { ProviderId, ProviderStatus } from '@shared/providers'
import type { Settings } from '@shared/settings'
import { countOf } from '@shared/words'
import { isLoopback } from '@shared/loopback'
import type { Host } from '../host'
import { PROVIDERS, whereKeyGoes } from '../providers'
import { addressOf } from './addresses'

export interface Circumstances {
  settings: Settings
  env: Host['env']
  /** The addresses that have a saved key. */
  keyed: string[]
  readyBuiltinModels: string[]
}

export function statusOf(id: ProviderId, circumstances: Circumstances): ProviderStatus {
  const { settings, env, keyed, readyBuiltinModels } = circumstances
  const { label, kind, keyVariable = null } = PROVIDERS[id]
  const known = { id, label, kind, keyVariable, address: null, key: null }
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

  const key = keyVariable && env[keyVariable] ? 'variable' : keyed.includes(address) ? 'saved' : null
  const placed = { ...known, address, key } as const
  if (settings.localOnly && !isLoopback(address)) {
    return { ...placed, state: 'blocked', detail: 'Blocked by Local only, since it is not on this machine.' }
  }
  if (key === null && needsKey(id, address)) {
    return { ...placed, state: 'unset', detail: `No key. Enter one ${whereKeyGoes(id)}.` }
  }
  const keyDetail = key === 'saved' ? 'Uses the saved key.' : `Uses the key in ${keyVariable}.`
  return { ...placed, state: 'ready', detail: key === null ? 'Needs its server to be running.' : keyDetail }
}

/** At any other address there may be a server that takes none. */
export function needsKey(provider: ProviderId, address: string): boolean {
  return PROVIDERS[provider].kind === 'hosted' && address === PROVIDERS[provider].address
}
