import { useState, type ReactElement } from 'react'
import type { Input } from '@shared/contract/ipc'
import { describeCost } from '@shared/contract/model-words'
import type { ListedModel } from '@shared/contract/providers'
import { messageOf } from '@shared/errors'
import { call } from '../bridge/client'
import { Combobox, type Suggestion } from '../ui/combobox'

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
