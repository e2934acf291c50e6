import type { ReactElement } from 'react'
import { ErrorNotice } from '../ui/notice'
import { BuiltinRow } from './builtin-row'
import { useBuiltins } from './builtins-store'
import { OwnFileButton } from './own-file-button'

/** `onUse` gets a downloaded model's id, or the path of the user's own file. */
export function BuiltinList({ onUse }: { onUse: (model: string) => void }): ReactElement {
  const { models, error } = useBuiltins()
  return (
    <>
      {models.map((model) => (
        <BuiltinRow key={model.id} model={model} onUse={onUse} />
      ))}
      <ErrorNotice message={error} />
      <OwnFileButton onPick={onUse} />
    </>
  )
}
