import { ArrowDown, ArrowUp, Plus, SlidersHorizontal, X } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import { STANDINGS } from '@shared/contract/model-words'
import { namedServerSchema, type ModelRef, type ProviderStatus } from '@shared/contract/providers'
import { BuiltinList, BuiltinRow } from '../../models/builtin-list'
import { useAwaitedModel } from '../../models/builtins-store'
import { providersOf, statusOf, trialOf } from '../../models/provider'
import {
  Destination,
  ModelField,
  ProviderFields,
  TestButton,
  TestResult,
  useModelTest,
} from '../../models/provider-fields'
import { Button, IconButton } from '../../ui/button'
import { Field } from '../../ui/field'
import { Menu, type MenuItem } from '../../ui/menu'
import { Notice } from '../../ui/notice'
import { AmountInput, Section } from '../fields'
import type { SettingsForm } from '../form'
import styles from '../settings.module.css'

const MAX_MODELS = 5

export function ModelsTab({ form }: { form: SettingsForm }): ReactElement {
  const { settings, change } = form
  const { models, readerModel } = settings
  const awaited = useAwaitedModel()
  const addModel = useProviderMenu(models.length === 0 ? 'Add a model' : 'Add a fallback', {
    form,
    onAdd: (blank) => change({ models: [...models, blank] }),
  })
  const addReader = useProviderMenu('Add a reader', { form, onAdd: (blank) => change({ readerModel: blank }) })

  function renderModel(model: ModelRef, index: number): ReactElement {
    const others = models.toSpliced(index, 1)
    const moveTo = (place: number): void => change({ models: others.toSpliced(place, 0, model) })
    return (
      <ModelRow
        key={`${index} ${model.provider}`}
        form={form}
        place={index === 0 ? 'First choice' : `Fallback ${index}`}
        value={model}
        onChange={(changed) => change({ models: models.with(index, changed) })}
      >
        {others.length > 0 && (
          <>
            <IconButton icon={ArrowUp} label="Move up" disabled={index === 0} onClick={() => moveTo(index - 1)} />
            <IconButton
              icon={ArrowDown}
              label="Move down"
              disabled={index === others.length}
              onClick={() => moveTo(index + 1)}
            />
          </>
        )}
        <IconButton icon={X} label="Remove" onClick={() => change({ models: others })} />
      </ModelRow>
    )
  }

  return (
    <>
      <Section
        title="Who writes the report"
        lead={
          models.length === 0
            ? 'No model, so reports are Quotes only: the best passages, word for word.'
            : 'The first is used. When it fails, the run moves on to the next.'
        }
        control={models.length < MAX_MODELS && addModel.menu}
      >
        {models.map(renderModel)}
        {addModel.naming}
        {awaited && models.length === 0 && <BuiltinRow model={awaited} />}
      </Section>
      {(models.length > 0 || readerModel !== null) && (
        <Section
          title="A cheaper model for reading"
          lead="Optional. The researchers use it, and they use most of the tokens."
          control={readerModel === null && addReader.menu}
        >
          {addReader.naming}
          {readerModel && (
            <ModelRow
              form={form}
              place="Reader"
              value={readerModel}
              onChange={(changed) => change({ readerModel: changed })}
            >
              <IconButton icon={X} label="Remove" onClick={() => change({ readerModel: null })} />
            </ModelRow>
          )}
        </Section>
      )}
      <Section
        title="Context size"
        lead="In tokens. Prompts are fitted to it, or to a model’s own if that is smaller."
        control={
          <AmountInput
            label="Context size"
            value={settings.contextTokens}
            onChange={(tokens) => change({ contextTokens: tokens ?? Number.NaN })}
          />
        }
      />
    </>
  )
}

interface ModelRowProps {
  form: SettingsForm
  /** Its place, such as "Fallback 1". */
  place: string
  value: ModelRef
  onChange: (value: ModelRef) => void
  /** Buttons that move or remove it. */
  children: ReactNode
}

function ModelRow({ form, place, value, onChange, children }: ModelRowProps): ReactElement {
  const status = statusOf(form, value.provider)
  const trial = trialOf(form, value.provider)
  const test = useModelTest({ ...trial, ...value })
  const isBuiltin = status.kind === 'builtin'
  const [isOpen, setIsOpen] = useState(value.model === '' && (isBuiltin || status.state === 'unset'))
  const isUnusable =
    !isBuiltin && (status.state === 'unset' || status.state === 'blocked') && !trial.key && !trial.address
  const choose = (model: string): void => onChange({ ...value, model })

  return (
    <section className={styles.card} aria-label={place}>
      <header>
        <h4>
          {status.label} <span>{place}</span>
        </h4>
        <IconButton
          icon={SlidersHorizontal}
          label={isBuiltin ? 'Downloads and files' : 'Key and address'}
          aria-expanded={isOpen}
          onClick={() => setIsOpen(!isOpen)}
        />
        {children}
      </header>
      {isOpen && (isBuiltin ? <BuiltinList onUse={choose} /> : <ProviderFields form={form} status={status} />)}
      <div className={styles.model}>
        <ModelField label="Model" trial={trial} value={value.model} onChange={choose} />
        <TestButton test={test} />
      </div>
      <TestResult test={test} />
      {!isOpen && isUnusable ? (
        <Notice tone="warning">{status.detail}</Notice>
      ) : (
        <Destination form={form} status={status} />
      )}
    </section>
  )
}

interface AddModelProps {
  form: SettingsForm
  /** Gets a reference whose model is still to be named. */
  onAdd: (blank: ModelRef) => void
}

/** The menu of providers, and the card that names another server once that has been chosen from it. */
function useProviderMenu(label: string, props: AddModelProps): { menu: ReactElement; naming: ReactElement | null } {
  const [isNaming, setIsNaming] = useState(false)
  const itemsOf = (isHosted: boolean): MenuItem[] =>
    providersOf(props.form)
      .filter(({ kind }) => (kind === 'hosted') === isHosted)
      .map((status) => ({
        label: status.label,
        note: noteOn(status),
        run: () => props.onAdd({ provider: status.id, model: '' }),
      }))
  const another = { label: 'Another compatible server…', run: () => setIsNaming(true) }
  return {
    menu: (
      <Menu groups={[itemsOf(true), itemsOf(false), [another]]} align="end">
        <Button icon={Plus}>{label}</Button>
      </Menu>
    ),
    naming: isNaming ? <NewServer {...props} onEnd={() => setIsNaming(false)} /> : null,
  }
}

/** A compatible server shows where it is, since each model that is added to it shares that address. */
function noteOn({ id, address, state }: ProviderStatus): string | undefined {
  if (state === 'ready' || state === 'blocked') return STANDINGS[state]
  return id.startsWith('compatible') ? URL.parse(address ?? '')?.host : undefined
}

function NewServer({ form, onAdd, onEnd }: AddModelProps & { onEnd: () => void }): ReactElement {
  const [typed, setTyped] = useState('')
  const name = typed
    .trim()
    .toLowerCase()
    .replace(/[\s_.]+/g, '-')
  const id = namedServerSchema.safeParse(`compatible/${name}`).data
  const isTaken = providersOf(form).some((status) => status.id === id)

  function add(): void {
    if (id === undefined || isTaken) return
    form.change({ addresses: { ...form.settings.addresses, [id]: '' } })
    onAdd({ provider: id, model: '' })
    onEnd()
  }

  return (
    <section className={styles.card} aria-label="Another compatible server">
      <div className={styles.naming}>
        <Field
          label="Name of the server"
          autoFocus
          placeholder="Such as lab or together"
          hint={
            isTaken
              ? 'A server has this name already.'
              : 'Letters a–z, digits and hyphens. It gets its own address and key.'
          }
          value={typed}
          onChange={setTyped}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return
            // Enter would otherwise save the dialog.
            event.preventDefault()
            add()
          }}
        />
        <Button disabled={id === undefined || isTaken} onClick={add}>
          Add
        </Button>
        <Button variant="quiet" onClick={onEnd}>
          Cancel
        </Button>
      </div>
    </section>
  )
}
