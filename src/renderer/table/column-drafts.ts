import type { Prompt } from '@shared/runs/prompts'
import { parseChoices, type Column } from '@shared/table/columns'
import type { ColumnDraft, Unsent } from '../composer/unsent-store'

/** The prompt's columns, as the user has left them. */
export function columnDraftsOf(
  { columnsEdit }: Unsent,
  runId: string,
  prompt: Extract<Prompt, { kind: 'columns' }>,
): ColumnDraft[] {
  if (columnsEdit?.runId === runId && columnsEdit.promptId === prompt.id) return columnsEdit.drafts
  return prompt.columns.map(({ choices, ...column }) => ({
    ...column,
    choices: choices.join(choices.some((choice) => choice.includes(',')) ? ' | ' : ', '),
  }))
}

/** Without those that are still blank. */
export function columnsOf(drafts: ColumnDraft[]): Column[] {
  return drafts
    .map(({ question, choices, ...draft }) => ({
      ...draft,
      question: question.trim(),
      choices: draft.type === 'choice' ? parseChoices(choices) : [],
    }))
    .filter(({ question }) => question !== '')
}
