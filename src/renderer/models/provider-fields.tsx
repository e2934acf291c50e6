import type { ReactElement } from 'react'
import { isNamedServer } from '@shared/contract/model-words'
import type { ProviderStatus } from '@shared/contract/providers'
import { KeyField } from '../settings/fields'
import { holdsKey, withEntry, type SettingsForm } from '../settings/form'
import { KeyringWarning } from '../settings/keyring-warning'
import { Field } from '../ui/field'
import { describeDestination } from './destination'
import styles from './models.module.css'
import { changedAddressOf } from './provider'

interface ProviderProps {
  form: SettingsForm
  status: ProviderStatus
}

export function AddressField({ form, status }: ProviderProps): ReactElement {
  const { view, settings, change } = form
  const isCleared = changedAddressOf(form, status.id) === ''
  const usualHint = isCleared ? 'The usual one is used once you save.' : 'Leave it empty for the usual one.'
  const usual = view.settings.addresses[status.id] === undefined ? status.address : null
  const isCompatible = status.id.startsWith('compatible')
  const ownHint = status.id === 'azure' ? 'The model’s name is that of your deployment.' : 'With your region in it.'
  // A named server exists by its entry, so an emptied field keeps one.
  const emptied = isNamedServer(status.id) ? '' : undefined
  return (
    <Field
      label="Server address"
      type="url"
      placeholder={usual ?? status.exampleAddress ?? 'http://localhost:8080/v1'}
      hint={isCompatible ? 'Such as llama.cpp’s or vLLM’s.' : status.exampleAddress ? ownHint : usualHint}
      value={settings.addresses[status.id] ?? ''}
      onChange={(typed) => change({ addresses: withEntry(settings.addresses, status.id, typed || emptied) })}
    />
  )
}

function WorkspaceField({ form: { settings, change }, status }: ProviderProps): ReactElement | null {
  if (status.id !== 'anthropic') return null
  return (
    <Field
      label="Workspace ID"
      placeholder="wrkspc_…"
      hint="Only for a key that belongs to no workspace."
      value={settings.anthropicWorkspace}
      onChange={(anthropicWorkspace) => change({ anthropicWorkspace })}
    />
  )
}

export function ProviderKeyField({ form, status }: ProviderProps): ReactElement {
  const usualHint = status.kind === 'server' ? 'Local servers usually need none.' : `Or set ${status.keyVariable}.`
  return (
    <KeyField
      label="API key"
      hint={status.key === 'variable' ? `The key in ${status.keyVariable} is used.` : usualHint}
      // A key is saved for one address, and is never sent to another.
      isSaved={changedAddressOf(form, status.id) === undefined && form.view.savedKeys.includes(status.id)}
      typed={form.keys[status.id]}
      onChange={(typed) => form.changeKey(status.id, typed)}
    />
  )
}

export function Destination({ form, status }: ProviderProps): ReactElement {
  return <p className={styles.note}>{describeDestination(status, changedAddressOf(form, status.id))}</p>
}

export function ProviderKeyringWarning({ form, status }: ProviderProps): ReactElement | null {
  if (form.view.canEncryptKey || !holdsKey(form, status.id)) return null
  return <KeyringWarning variable={status.keyVariable} />
}

/** How a hosted provider or a server is reached. */
export function ProviderFields(props: ProviderProps): ReactElement {
  return (
    <>
      <div className={styles.pair}>
        <ProviderKeyField {...props} />
        <AddressField {...props} />
        <WorkspaceField {...props} />
      </div>
      <ProviderKeyringWarning {...props} />
    </>
  )
}
