import { ArrowDown, ArrowUp, X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ModelRef } from '@shared/contract/providers'
import { BuiltinRow } from '../../models/builtin-row'
import { useAwaitedModel } from '../../models/builtins-store'
import { IconButton } from '../../ui/button'
import { AmountInput } from '../amount-input'
import type { SettingsForm } from '../form'
import { ModelRow } from '../model-row'
import { useProviderMenu } from '../provider-menu'
import { Section } from '../section'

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
