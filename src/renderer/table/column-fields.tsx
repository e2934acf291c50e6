import { Hash, List, ToggleLeft, Type, X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ColumnType } from '@shared/table/columns'
import { type Choice, ChoiceMenu } from '../composer/choice-menu'
import type { ColumnDraft } from '../composer/unsent-store'
import { IconButton } from '../ui/button'

const TYPES: Choice<ColumnType>[] = [
  { value: 'text', label: 'Text', meaning: 'A short answer.', icon: Type },
  { value: 'number', label: 'Number', meaning: 'One figure, which sorts as a number.', icon: Hash },
  { value: 'yes-no', label: 'Yes or no', meaning: 'Silence counts as not reported.', icon: ToggleLeft },
  { value: 'choice', label: 'Choice', meaning: 'One of a list that you give.', icon: List },
]

interface ColumnFieldsProps {
  number: number
  draft: ColumnDraft
  onChange: (draft: ColumnDraft) => void
  onRemove: () => void
}

export function ColumnFields({ number, draft, onChange, onRemove }: ColumnFieldsProps): ReactElement {
  return (
    <li>
      <textarea
        dir="auto"
        aria-label={`Column ${number}`}
        placeholder="What to ask of each document"
        value={draft.question}
        onChange={(event) => onChange({ ...draft, question: event.target.value.replaceAll('\n', '') })}
      />
      <ChoiceMenu
        name={`Type of column ${number}`}
        value={draft.type}
        groups={[TYPES]}
        onChange={(type) => onChange({ ...draft, type })}
      />
      <IconButton icon={X} label={`Remove column ${number}`} onClick={onRemove} />
      {draft.type === 'choice' && (
        <input
          dir="auto"
          aria-label={`Choices of column ${number}`}
          placeholder="The choices, with commas between them"
          value={draft.choices}
          onChange={(event) => onChange({ ...draft, choices: event.target.value })}
        />
      )}
    </li>
  )
}
