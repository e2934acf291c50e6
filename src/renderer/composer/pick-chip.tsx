import type { ReactElement } from 'react'
import { countOf } from '@shared/format/words'
import { baseNameOf } from '../ui/base-name'
import { PathChip } from '../ui/path-chip'

const MAX_NAMED = 12

export function PickChip({ picked, onRemove }: { picked: string[]; onRemove?: () => void }): ReactElement {
  const names = picked.slice(0, MAX_NAMED).map(baseNameOf)
  const rest = picked.length > MAX_NAMED ? [`and ${countOf(picked.length - MAX_NAMED, 'other')}`] : []
  const name = `Only ${picked.length === 1 ? names[0] : countOf(picked.length, 'picked file')}`
  return <PathChip kind="files" path={[...names, ...rest].join('\n')} name={name} onRemove={onRemove} />
}
