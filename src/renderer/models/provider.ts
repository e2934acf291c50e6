import type { Input } from '@shared/contract/ipc'
import { isLoopback, isNamedServer, serverNameOf } from '@shared/contract/model-words'
import { namedServerSchema, type NamedServer, type ProviderId, type ProviderStatus } from '@shared/contract/providers'
import type { SettingsForm } from '../settings/form'

/** With the named servers as the form has them: those just added too, and not those just removed. */
export function providersOf({ view, settings }: SettingsForm): ProviderStatus[] {
  const isRemoved = (id: ProviderId): boolean => id in view.settings.addresses && !(id in settings.addresses)
  const added = Object.keys(settings.addresses)
    .filter(isNamedServer)
    .filter((id) => !view.providers.some((status) => status.id === id))
  return view.providers
    .filter(({ id }) => !isNamedServer(id) || !isRemoved(id))
    .flatMap((status) => (status.kind === 'builtin' ? [...added.map(newServer), status] : status))
}

export function statusOf(form: SettingsForm, provider: ProviderId): ProviderStatus {
  return providersOf(form).find(({ id }) => id === provider) ?? newServer(namedServerSchema.parse(provider))
}

function newServer(id: NamedServer): ProviderStatus {
  const unknown = { address: null, exampleAddress: null, key: null, keyVariable: null }
  return { ...unknown, id, label: serverNameOf(id), kind: 'server', state: 'unset', detail: 'Not saved yet.' }
}

/** The address as typed, where it is not the saved one. Empty stands for the provider's usual address. */
export function changedAddressOf({ view, settings }: SettingsForm, provider: ProviderId): string | undefined {
  const typed = settings.addresses[provider]?.trim() ?? ''
  return typed === (view.settings.addresses[provider] ?? '') ? undefined : typed
}

/** The provider as the form has it, saved or not. */
export function trialOf(form: SettingsForm, provider: ProviderId): Input<'listModels'> {
  const workspace = provider === 'anthropic' ? form.settings.anthropicWorkspace : undefined
  return { provider, address: changedAddressOf(form, provider), key: form.keys[provider], workspace }
}

/** What leaves the machine when this provider is used. `typedAddress` is one that is not saved yet. */
export function describeDestination(
  { id, kind, address }: Pick<ProviderStatus, 'id' | 'kind' | 'address'>,
  typedAddress: string | undefined,
): string {
  if (kind === 'builtin') return 'The model runs inside Footnote, so your questions and sources stay on this computer.'
  const url = URL.parse(typedAddress ?? address ?? '')
  const what = 'Your questions, the names of your files and passages from your sources'
  if (!url?.host) return `${what} are sent to its server.`
  const onward = id === 'ollama' ? ' Ollama sends them on if the model’s name ends in “cloud”.' : ''
  return isLoopback(url.href)
    ? `${what} go to ${url.host}, which is on this computer.${onward}`
    : `${what} leave this computer, for ${url.host}.`
}
