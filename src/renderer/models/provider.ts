import type { Input } from '@shared/ipc'
import type { ProviderId, ProviderStatus } from '@shared/providers'
import type { SettingsView } from '@shared/settings'
import type { SettingsForm } from '../settings/form'

export function statusOf({ providers }: SettingsView, provider: ProviderId): ProviderStatus {
  const status = providers.find(({ id }) => id === provider)
  if (!status) throw new Error(`The settings say nothing of ${provider}.`)
  return status
}

/** The address as typed, where it is not the saved one. Empty stands for the provider's usual address. */
export function changedAddressOf({ view, settings }: SettingsForm, provider: ProviderId): string | undefined {
  const typed = settings.addresses[provider]?.trim() ?? ''
  return typed === (view.settings.addresses[provider] ?? '') ? undefined : typed
}

/** The provider as the form has it, saved or not. */
export function trialOf(form: SettingsForm, provider: ProviderId): Input<'listModels'> {
  return { provider, address: changedAddressOf(form, provider), key: form.keys[provider] }
}
