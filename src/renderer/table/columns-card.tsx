import { Check, Columns3, Hash, List, Plus, ToggleLeft, Type, X } from 'lucide-react'
import { useRef, type ReactElement } from 'react'
import { flushSync } from 'react-dom'
import type { Prompt } from '@shared/runs/prompts'
import { MAX_COLUMNS, type ColumnType } from '@shared/table/columns'
import { describeWork, MAY_PASS_CAP, mayPassCap, workFor } from '@shared/table/estimate'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { ChoiceMenu, type Choice } from '../composer/menus'
import { sendReply } from '../composer/send'
import { changeUnsent, useUnsent, type ColumnDraft } from '../composer/unsent-store'
import card from '../conversation/prompt-card.module.css'
import { EstimateNote } from '../conversation/timeline/prompt-cards'
import { Button, IconButton } from '../ui/button'
import { ErrorNotice, Notice } from '../ui/notice'
import { columnDraftsOf, columnsOf } from './column-drafts'

const WITHOUT_A_MODEL = 'No model is set, so each cell will hold the best matching passage, or nothing.'

interface ColumnsCardProps {
  threadId: string
  runId: string
  prompt: Extract<Prompt, { kind: 'columns' }>
}

/** The columns to edit, with an estimate that follows them. */
export function ColumnsCard({ threadId, runId, prompt }: ColumnsCardProps): ReactElement {
  const drafts = columnDraftsOf(useUnsent(threadId), runId, prompt)
  const { attempt, error, clearError } = useAction()
  const list = useRef<HTMLOListElement>(null)
  const columns = columnsOf(drafts)
  const work = workFor(columns, prompt.workload)
  const { estimate } = work

  function edit(edited: ColumnDraft[]): void {
    clearError()
    changeUnsent(threadId, { columnsEdit: { runId, promptId: prompt.id, drafts: edited } })
  }

  function add(): void {
    flushSync(() => edit([...drafts, { question: '', type: 'text', choices: '', isAdded: true }]))
    list.current?.lastElementChild?.querySelector('textarea')?.focus()
  }

  return (
    <section className={card.card} aria-label="Columns" data-reading-start>
      <div className={card.body}>
        <h2>
          <Columns3 />
          Columns <span>Each is asked of every document</span>
        </h2>
        <div className={card.part}>
          <ol ref={list} className={card.columns}>
            {drafts.map((draft, index) => (
              <ColumnFields
                key={index}
                number={index + 1}
                draft={draft}
                onChange={(changed) => edit(drafts.with(index, changed))}
                onRemove={() => edit(drafts.toSpliced(index, 1))}
              />
            ))}
          </ol>
          {drafts.length < MAX_COLUMNS && (
            <div className={card.add}>
              <Button variant="quiet" icon={Plus} onClick={add}>
                Add a column
              </Button>
            </div>
          )}
        </div>
        {estimate && <EstimateNote estimate={estimate} />}
        {estimate && mayPassCap(estimate) && <Notice tone="warning">{MAY_PASS_CAP}</Notice>}
        {prompt.workload.terms === null && <Notice tone="info">{WITHOUT_A_MODEL}</Notice>}
        <ErrorNotice message={error} />
      </div>
      <footer>
        <p>{describeWork(work)}</p>
        <Button variant="quiet" onClick={() => attempt(() => call('cancel', { runId }))}>
          Cancel
        </Button>
        <Button
          variant="primary"
          icon={Check}
          onClick={() => attempt(() => sendReply(runId, prompt, { kind: 'fill', columns }))}
        >
          {work.cells === 0 ? 'Apply' : 'Fill the table'}
        </Button>
      </footer>
    </section>
  )
}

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

function ColumnFields({ number, draft, onChange, onRemove }: ColumnFieldsProps): ReactElement {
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
        choices={TYPES}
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
