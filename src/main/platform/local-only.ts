import { isLoopback } from '@shared/contract/model-words'
import { UserError } from '@shared/errors'
import { addressOf } from './node-fetch'
import { providerOf, type ModelAccess } from './providers'

/** `what` is the thing refused, such as "The web"; `instead` is a way on that keeps Local only. */
export function localOnlyRefusal(what: string, instead: string): UserError {
  return new UserError(`${what} is blocked by Local only. ${instead}, or turn off Local only in Settings.`)
}

export function staysOnMachine({ provider, address, model }: Omit<ModelAccess, 'key' | 'problem'>): boolean {
  const { kind, cloudModels } = providerOf(provider)
  return kind === 'builtin' || (isLoopback(address) && !cloudModels?.test(model))
}

/**
 * The fetch that models get. It asks at each request, so that Local only also stops a run that is under way. It never
 * follows a redirect, which could carry a prompt and a key to an address that the user did not choose.
 */
export function guardedFetch(send: typeof fetch, isLocalOnly: () => boolean): typeof fetch {
  return async (input, init) => {
    const url = new URL(addressOf(input))
    if (isLocalOnly() && !isLoopback(url.href)) throw localOnlyRefusal(url.host, 'Choose a model on this machine')
    return send(input, { ...init, redirect: 'error' })
  }
}
