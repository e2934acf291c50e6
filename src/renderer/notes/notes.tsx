import { Ellipsis, ListPlus, Pencil, SearchX, NotebookPen, Trash2 } from 'lucide-react'
import { useCallback, useMemo, useRef, useState, type ReactElement } from 'react'
import type { Output } from '@shared/contract/ipc'
import { sentencesOf, textOf } from '@shared/report/reading'
import { call } from '../bridge/client'
import { useFollowed } from '../bridge/hooks'
import { withWords } from '../find/matches'
import { useFindShortcut } from '../find/use-find'
import controls from '../library/files/controls.module.css'
import page from '../library/library-page.module.css'
import { Blocks } from '../report/body/blocks'
import { ReportContext, useCitationOpener } from '../report/citations/context'
import { EvidenceCard } from '../report/citations/evidence-card'
import { closeSource } from '../source/source-store'
import { openThread, useThreads } from '../threads/threads-store'
import { ActionDialog } from '../ui/action-dialog'
import { Button, LinkButton } from '../ui/button'
import { SearchBox, Select } from '../ui/field'
import { Menu } from '../ui/menu'
import { Notice } from '../ui/notice'
import { Failure, Loading, Vacancy } from '../ui/placeholder'
import styles from './notes.module.css'
import { RemarkDialog } from './remark-dialog'

const PAGE = 50

type ListedNote = Output<'listNotes'>[number]

/** The notes that are in no project. */
export function NotesPage(): ReactElement {
  return (
    <section className={page.page} aria-label="Notes">
      <header className={page.bar}>
        <h1>Notes</h1>
      </header>
      <Notes projectId={null} />
    </section>
  )
}

export function Notes({ projectId }: { projectId: string | null }): ReactElement {
  const notes = useFollowed(useCallback(() => call('listNotes', { projectId }), [projectId]))
  if (notes.state === 'loading') return <Loading label="Opening the notes" />
  if (notes.state === 'failed')
    return <Failure title="The notes could not be opened" message={notes.message} onRetry={notes.retry} />
  if (notes.value.length > 0) return <NoteList notes={notes.value} />
  return (
    <Vacancy
      icon={NotebookPen}
      title="No notes yet"
      message="Select words in a report, an answer or a source, and choose Save as a note."
    />
  )
}

function NoteList({ notes }: { notes: ListedNote[] }): ReactElement {
  const [words, setWords] = useState('')
  const [limit, setLimit] = useState(PAGE)
  const frame = useRef<HTMLDivElement>(null)
  useFindShortcut(frame, () => frame.current?.querySelector('input')?.select())
  const found = useMemo(() => withWords(notes, words, searchedTextOf), [notes, words])
  return (
    <>
      <div ref={frame} className={controls.search} data-findable>
        <SearchBox
          aria-label="Search the notes"
          placeholder="Search the notes"
          value={words}
          onChange={(event) => setWords(event.target.value)}
        />
      </div>
      {found.length === 0 ? (
        <Vacancy icon={SearchX} title="No note matches" message="This looks at their words, remarks and sources." />
      ) : (
        <div className={styles.list}>
          {found.slice(0, limit).map((note) => (
            <NoteCard key={note.noteId} note={note} />
          ))}
          {found.length > limit && <Button onClick={() => setLimit(limit + PAGE)}>Show more</Button>}
        </div>
      )}
    </>
  )
}

function searchedTextOf({ remark, blocks, citations }: ListedNote): string {
  return [
    remark,
    ...blocks.flatMap((block) => ('text' in block ? block.text : [])),
    ...sentencesOf(blocks).map(textOf),
    ...citations.flatMap(({ title, name, authors, quote }) => [title, name, ...authors, quote]),
  ].join(' ')
}

function NoteCard({ note }: { note: ListedNote }): ReactElement {
  const { noteId, remark, blocks, citations, createdAt, citesForgotten } = note
  const text = useRef<HTMLDivElement>(null)
  const opener = useCitationOpener(noteId, citations, text)
  const [dialog, setDialog] = useState<'edit' | 'add' | 'delete' | null>(null)
  const [addedTo, setAddedTo] = useState<string | null>(null)
  const close = (): void => setDialog(null)
  const commands = [
    { label: remark ? 'Edit the remark…' : 'Add a remark…', icon: Pencil, run: () => setDialog('edit') },
    !citesForgotten && { label: 'Add to a report…', icon: ListPlus, run: () => setDialog('add') },
  ]
  const remove = { label: 'Delete…', icon: Trash2, run: () => setDialog('delete') }

  return (
    <article className={styles.note} aria-label="Note">
      <header>
        <p dir="auto">{remark}</p>
        <time dateTime={createdAt}>{new Date(createdAt).toLocaleString('en-US', { dateStyle: 'medium' })}</time>
        <Menu groups={[commands, [remove]]} align="end">
          <Button variant="quiet" icon={Ellipsis} aria-label="Note actions" />
        </Menu>
      </header>
      <ReportContext value={opener}>
        <div ref={text}>
          <Blocks blocks={blocks} citations={citations} marked={null} />
          <EvidenceCard text={text} sentences={sentencesOf(blocks)} citations={citations} />
        </div>
      </ReportContext>
      {citesForgotten && (
        <Notice tone="warning">
          This cites a file that you forgot or removed, and keeps a copy until you delete the note.
        </Notice>
      )}
      {addedTo !== null && (
        <Notice tone="success">
          Added to the end of the report. <LinkButton onClick={() => openThread(addedTo)}>Open it</LinkButton>
        </Notice>
      )}
      {dialog === 'edit' && (
        <RemarkDialog
          title="Edit the note"
          hint="The saved words stay as they were checked."
          initial={remark}
          save={(typed) => call('changeNote', { noteId, remark: typed })}
          onClose={close}
        />
      )}
      {dialog === 'add' && <AddDialog note={note} onAdded={setAddedTo} onClose={close} />}
      {dialog === 'delete' && (
        <ActionDialog
          title="Delete this note?"
          size="small"
          submitLabel="Delete"
          destructive
          action={() => call('deleteNote', { noteId }).then(closeSource)}
          onClose={close}
        >
          <p>It is erased for good, with any saved copy of a source that nothing else uses.</p>
        </ActionDialog>
      )}
    </article>
  )
}

interface AddDialogProps {
  note: ListedNote
  onAdded: (threadId: string) => void
  onClose: () => void
}

function AddDialog({ note: { noteId, projectId }, onAdded, onClose }: AddDialogProps): ReactElement {
  const threads = useThreads((state) => state.threads) ?? []
  const targets = threads.filter((thread) => thread.projectId === projectId && thread.reportRunId !== null)
  const [threadId, setThreadId] = useState(targets[0]?.threadId)

  async function add(): Promise<void> {
    if (threadId !== undefined) await call('addNoteToReport', { noteId, threadId }).then(() => onAdded(threadId))
  }

  return (
    <ActionDialog
      title="Add to a report"
      size="medium"
      submitLabel={threadId === undefined ? 'Close' : 'Add'}
      action={add}
      onClose={onClose}
    >
      {threadId === undefined ? (
        <p>
          There is no report {projectId === null ? 'outside a project' : 'in this project'} yet. Research a question
          first.
        </p>
      ) : (
        <Select
          label="Report"
          hint="The note goes at its end, with its citations and without your remark."
          options={targets.map((thread) => [thread.threadId, thread.title])}
          value={threadId}
          onChange={setThreadId}
        />
      )}
    </ActionDialog>
  )
}
