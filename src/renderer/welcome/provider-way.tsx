import { RadioGroup } from 'radix-ui'
import { useState, type ReactElement } from 'react'
import type { ProviderStatus } from '@shared/contract/providers'
import type { SettingsView } from '@shared/contract/settings'
import { UserError } from '@shared/errors'
import { useAction } from '../bridge/hooks'
import { ModelField } from '../models/model-field'
import { TestButton, TestResult, useModelTest } from '../models/model-test'
import models from '../models/models.module.css'
import { trialOf } from '../models/provider'
import { AddressField, Destination, ProviderKeyField, ProviderKeyringWarning } from '../models/provider-fields'
import { useSettingsForm } from '../settings/form'
import { Button } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import segments from '../ui/segments.module.css'
import { finishSetUp } from './finish-set-up'
import styles from './first-run.module.css'

const LEADS = {
  server: 'Choose the server that you run. With its model on this computer, your questions and sources stay here.',
  hosted:
    'Choose your key’s provider. It will be sent your questions, the names of your files and passages from your sources.',
}

/** No provider is chosen beforehand, so that a pasted key cannot go to the wrong one. */
export function ProviderWay({ view, kind }: { view: SettingsView; kind: keyof typeof LEADS }): ReactElement {
  const [chosenId, setChosenId] = useState('')
  const providers = view.providers.filter((status) => status.kind === kind)
  const chosen = providers.find(({ id }) => id === chosenId)
  return (
    <>
      <RadioGroup.Root className={segments.segments} aria-label="Provider" value={chosenId} onValueChange={setChosenId}>
        {providers.map(({ id, label }) => (
          <RadioGroup.Item key={id} value={id}>
            {label}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
      {chosen ? (
        <Connection key={chosen.id} view={view} status={chosen} />
      ) : (
        <p className={styles.words}>{LEADS[kind]}</p>
      )}
    </>
  )
}

function Connection({ view, status }: { view: SettingsView; status: ProviderStatus }): ReactElement {
  const form = useSettingsForm(view)
  const [model, setModel] = useState('')
  const trial = trialOf(form, status.id)
  const test = useModelTest({ ...trial, model })
  const { attempt, error } = useAction()

  async function start(): Promise<void> {
    if (status.state === 'unset' && status.kind === 'hosted' && !trial.key) throw new UserError('Paste the key first.')
    if (status.address === null && !trial.address) throw new UserError('Enter the server’s address first.')
    await finishSetUp({ addresses: form.settings.addresses, models: [{ provider: status.id, model }] }, form.keys)
  }

  return (
    <>
      <div className={models.pair}>
        {(status.kind === 'server' || status.exampleAddress !== null) && <AddressField form={form} status={status} />}
        {(status.kind === 'hosted' || status.id.startsWith('compatible')) && (
          <ProviderKeyField form={form} status={status} />
        )}
        <ModelField label="Model" trial={trial} value={model} onChange={setModel} />
      </div>
      <ProviderKeyringWarning form={form} status={status} />
      <footer>
        <Destination form={form} status={status} />
        <TestButton test={test} />
        <Button variant="primary" onClick={() => attempt(start)}>
          Use this model
        </Button>
      </footer>
      <TestResult test={test} />
      <ErrorNotice message={error} />
    </>
  )
}
