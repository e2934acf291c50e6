import { Cpu, KeyRound, Quote, Server } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { useState, type ReactElement } from 'react'
import { modelNameOf } from '@shared/contract/model-words'
import type { ModelRef, ProviderStatus } from '@shared/contract/providers'
import type { Settings, SettingsView } from '@shared/contract/settings'
import { UserError } from '@shared/errors'
import { useAction } from '../bridge/hooks'
import { focusComposer } from '../composer/focus'
import { BuiltinRow, OwnFileButton } from '../models/builtin-list'
import { awaitDownload, useBuiltins } from '../models/builtins-store'
import models from '../models/models.module.css'
import { trialOf } from '../models/provider'
import {
  AddressField,
  Destination,
  ModelField,
  ProviderKeyField,
  ProviderKeyringWarning,
  TestButton,
  TestResult,
  useModelTest,
} from '../models/provider-fields'
import { useSettingsForm, type SettingsForm } from '../settings/form'
import { changeSettings } from '../settings/settings-store'
import { Button } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import { Segments } from '../ui/segments'
import styles from './first-run.module.css'

const WAYS = [
  { way: 'quotes', label: 'Quotes only', meaning: 'No set-up', icon: Quote },
  { way: 'builtin', label: 'Built-in model', meaning: 'One download', icon: Cpu },
  { way: 'server', label: 'Local server', meaning: 'Ollama and others', icon: Server },
  { way: 'hosted', label: 'Paste a key', meaning: 'A hosted model', icon: KeyRound },
]

export function FirstRun({ view }: { view: SettingsView }): ReactElement {
  return (
    <Tabs.Root className={styles.firstRun} defaultValue="quotes" asChild>
      <section aria-label="First run">
        <Tabs.List className={styles.ways} aria-label="Ways to start">
          {WAYS.map(({ way, label, meaning, icon: Icon }) => (
            <Tabs.Trigger key={way} value={way}>
              <Icon />
              <strong>{label}</strong>
              <span>{meaning}</span>
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {WAYS.map(({ way }) => (
          <Tabs.Content key={way} className={styles.way} value={way} tabIndex={undefined}>
            {way === 'quotes' && <QuotesWay />}
            {way === 'builtin' && <BuiltinWay />}
            {(way === 'server' || way === 'hosted') && <ProviderWay view={view} kind={way} />}
          </Tabs.Content>
        ))}
      </section>
    </Tabs.Root>
  )
}

function QuotesWay(): ReactElement {
  const { attempt, error } = useAction()
  return (
    <>
      <footer>
        <p className={styles.words}>
          Reports are the best passages, word for word and cited. Nothing leaves this computer unless you search the
          web.
        </p>
        <Button variant="primary" onClick={() => attempt(() => finishSetUp({}))}>
          Start with Quotes only
        </Button>
      </footer>
      <ErrorNotice message={error} />
    </>
  )
}

function BuiltinWay(): ReactElement {
  const { models, error: listingError } = useBuiltins()
  const [file, setFile] = useState<string | null>(null)
  const { attempt, error } = useAction()
  const recommended = models.find(({ isRecommended }) => isRecommended) ?? models[0]
  const own: ModelRef = { provider: 'builtin', model: file ?? '' }
  const test = useModelTest(own)
  const start = (model: string): void => attempt(() => finishSetUp({ models: [{ provider: 'builtin', model }] }))

  async function download(id: string): Promise<void> {
    await awaitDownload(id)
    await finishSetUp({})
  }

  return (
    <>
      {recommended && <BuiltinRow model={recommended} isPrimary={file === null} onDownload={download} onUse={start} />}
      <p className={styles.words}>
        It is downloaded once, from Hugging Face, and then runs inside Footnote: your questions and sources stay on this
        computer. You can work with Quotes only meanwhile.
      </p>
      <OwnFileButton onPick={setFile} />
      {file !== null && (
        <footer>
          <p className={styles.words}>{modelNameOf(own)}</p>
          <TestButton test={test} />
          <Button variant="primary" onClick={() => start(file)}>
            Use this file
          </Button>
        </footer>
      )}
      <TestResult test={test} />
      <ErrorNotice message={error ?? listingError} />
    </>
  )
}

const LEADS = {
  server: 'Choose the server that you run. With its model on this computer, your questions and sources stay here.',
  hosted:
    'Choose your key’s provider. It will be sent your questions, the names of your files and passages from your sources.',
}

/** No provider is chosen beforehand, so that a pasted key cannot go to the wrong one. */
function ProviderWay({ view, kind }: { view: SettingsView; kind: keyof typeof LEADS }): ReactElement {
  const [chosenId, setChosenId] = useState('')
  const providers = view.providers.filter((status) => status.kind === kind)
  const chosen = providers.find(({ id }) => id === chosenId)
  return (
    <>
      <Segments
        label="Provider"
        options={providers.map(({ id, label }) => [id, label])}
        value={chosenId}
        onChange={setChosenId}
      />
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

async function finishSetUp(choice: Partial<Settings>, keys?: SettingsForm['keys']): Promise<void> {
  await changeSettings(() => ({ ...choice, isSetUp: true }), keys)
  focusComposer()
}
