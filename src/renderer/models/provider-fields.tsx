import { useState, type ReactElement } from 'react'
import type { Input } from '@shared/contract/ipc'
import { describeCost, isNamedServer } from '@shared/contract/model-words'
import type { ListedModel, ModelTest, ProviderStatus } from '@shared/contract/providers'
import { messageOf } from '@shared/errors'
import { call } from '../bridge/client'
import { KeyField, KeyringWarning } from '../settings/fields'
import { holdsKey, withEntry, type SettingsForm } from '../settings/form'
import { refreshSettings } from '../settings/settings-store'
import { Button } from '../ui/button'
import { Combobox, type Suggestion } from '../ui/combobox'
import { Field } from '../ui/field'
import { reveal } from '../ui/hooks'
import { Notice } from '../ui/notice'
import { Spinner } from '../ui/progress'
import styles from './models.module.css'
import { changedAddressOf, describeDestination } from './provider'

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

interface ModelFieldProps {
  label: string
  trial: Input<'listModels'>
  value: string
  onChange: (model: string) => void
}

interface Listing {
  /** The provider, address and key that it is of. */
  of: string
  models: ListedModel[]
  hint?: string
}

/** The provider is asked for its models only when the field is entered, so half a key or address goes nowhere. */
export function ModelField({ trial, ...field }: ModelFieldProps): ReactElement {
  const [latest, setLatest] = useState<Listing | null>(null)
  const of = JSON.stringify(trial)
  const listing = latest?.of === of ? latest : null

  async function list(): Promise<void> {
    if (listing?.models.length) return
    setLatest({ of, models: [], hint: 'Asking for its models…' })
    const answer = await call('listModels', trial).then(
      (models): Listing => ({ of, models, hint: models.length === 0 ? 'It lists no models. Type a name.' : undefined }),
      (error: unknown): Listing => ({ of, models: [], hint: messageOf(error) }),
    )
    setLatest((current) => (current?.of === of ? answer : current))
  }

  return (
    <Combobox
      {...field}
      placeholder="Choose one, or type its name"
      hint={field.value === '' && listing?.hint}
      suggestions={listing?.models.map(suggestionOf) ?? []}
      onFocus={() => void list()}
    />
  )
}

function suggestionOf({ model, price }: ListedModel): Suggestion {
  const isPaid = price !== null && price.input + price.output > 0
  const note = isPaid ? `${describeCost(price.input)} in, ${describeCost(price.output)} out, per million` : ''
  return { value: model, note }
}

interface Test {
  busy: boolean
  result: ModelTest | null
  start: () => void
}

/** A result is shown only while the model, address and key are still those that were tested. */
export function useModelTest(input: Input<'testModel'>): Test {
  const [latest, setLatest] = useState<{ of: string; result: ModelTest | null } | null>(null)
  const of = JSON.stringify(input)
  const busy = latest?.of === of && latest.result === null

  async function test(): Promise<void> {
    setLatest({ of, result: null })
    const result = await call('testModel', input).catch((error: unknown) => ({ ok: false, message: messageOf(error) }))
    setLatest((current) => (current?.of === of ? { of, result } : current))
    await refreshSettings()
  }

  return { busy, result: latest?.of === of ? latest.result : null, start: () => void (busy || test()) }
}

export function TestButton({ test: { busy, start } }: { test: Test }): ReactElement {
  return (
    <Button aria-busy={busy} onClick={start}>
      {busy && <Spinner />}
      {busy ? 'Testing' : 'Test'}
    </Button>
  )
}

export function TestResult({ test: { result } }: { test: Test }): ReactElement | null {
  if (result === null) return null
  return (
    <div ref={reveal}>
      <Notice tone={result.ok ? 'success' : 'error'}>{result.message}</Notice>
    </div>
  )
}
