import { useState, type ReactElement } from 'react'
import { LONGEST_REMARK, type NoteSubject } from '@shared/contract/notes'
import { call } from '../bridge/client'
import { useProject } from '../projects/projects-store'
import { ActionDialog } from '../ui/action-dialog'
import { TextArea } from '../ui/field'
import { beginNote, projectOnShow } from './notes-store'

export function NewNoteDialog({ subject }: { subject: NoteSubject }): ReactElement {
  const project = useProject(projectOnShow())
  const what = subject.kind === 'answer' ? 'The answer is' : 'Whole sentences are'
  return (
    <RemarkDialog
      title="Save as a note"
      hint={`${what} saved, with citations, under Notes in ${project ? `“${project.name}”` : 'the sidebar'}.`}
      initial=""
      save={(remark) => call('saveNote', { subject, remark })}
      onClose={() => beginNote(null)}
    />
  )
}

interface RemarkDialogProps {
  title: string
  hint: string
  initial: string
  save: (remark: string) => Promise<unknown>
  onClose: () => void
}

export function RemarkDialog({ title, hint, initial, save, onClose }: RemarkDialogProps): ReactElement {
  const [remark, setRemark] = useState(initial)
  return (
    <ActionDialog title={title} size="medium" submitLabel="Save" action={() => save(remark)} onClose={onClose}>
      <TextArea
        label="Your remark (optional)"
        hint={hint}
        rows={4}
        maxLength={LONGEST_REMARK}
        value={remark}
        onChange={setRemark}
      />
    </ActionDialog>
  )
}
