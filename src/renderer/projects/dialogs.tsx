import { useCallback, useState, type ReactElement } from 'react'
import { describeDeletion, describeKept, type Project } from '@shared/contract/projects'
import type { ThreadSummary } from '@shared/contract/threads'
import { call } from '../bridge/client'
import { useAction, useLoaded } from '../bridge/hooks'
import { openProject } from '../threads/threads-store'
import { ActionDialog } from '../ui/action-dialog'
import { Dialog, DialogForm } from '../ui/dialog'
import { Field, Select, TextArea } from '../ui/field'
import { Loading } from '../ui/placeholder'
import styles from './project-page.module.css'
import { refreshProjects, showProjectDialog, useProjects, type ProjectDialog } from './projects-store'
import { ZoteroDialog } from './zotero-dialog'

const close = (): void => showProjectDialog(null)

export function ProjectDialogs({ dialog }: { dialog: ProjectDialog }): ReactElement {
  if (dialog.kind === 'create') return <DetailsDialog project={null} />
  if (dialog.kind === 'move') return <MoveDialog thread={dialog.thread} />
  const Shown = { edit: DetailsDialog, page: PageDialog, zotero: ZoteroDialog, delete: DeleteDialog }[dialog.kind]
  return <Shown project={dialog.project} />
}

function DetailsDialog({ project }: { project: Project | null }): ReactElement {
  const [name, setName] = useState(project?.name ?? '')
  const [instructions, setInstructions] = useState(project?.instructions ?? '')

  async function save(): Promise<void> {
    if (project) await call('changeProject', { projectId: project.projectId, name, instructions })
    else {
      const { projectId } = await call('createProject', { name, instructions })
      await refreshProjects()
      openProject(projectId)
    }
  }

  return (
    <ActionDialog
      title={project ? 'Name and instructions' : 'New project'}
      size="medium"
      submitLabel={project ? 'Save' : 'Create'}
      action={save}
      onClose={close}
    >
      <Field label="Name" dir="auto" value={name} onChange={setName} />
      <TextArea
        label="Standing instructions"
        placeholder="UK spelling; figures in £m; the audience is the board"
        hint="Optional. Your model follows them in every report, answer and article. No search engine gets them."
        value={instructions}
        onChange={setInstructions}
      />
    </ActionDialog>
  )
}

function PageDialog({ project: { projectId } }: { project: Project }): ReactElement {
  const [typed, setTyped] = useState('')
  const url = typed.includes('://') ? typed.trim() : `https://${typed.trim()}`
  const save = (): Promise<unknown> => call('saveProjectPage', { projectId, url })
  return (
    <ActionDialog
      title="Save a web page"
      size="small"
      submitLabel="Save"
      busyLabel="Saving…"
      action={save}
      onClose={close}
    >
      <Field
        label="Address"
        placeholder="https://"
        hint="It is fetched now, and the project keeps that copy."
        value={typed}
        onChange={setTyped}
      />
    </ActionDialog>
  )
}

function MoveDialog({ thread }: { thread: ThreadSummary }): ReactElement {
  const projects = useProjects((state) => state.projects)
  const [chosen, setChosen] = useState(thread.projectId ?? projects[0]?.projectId ?? '')
  const move = (): Promise<unknown> => call('moveThread', { threadId: thread.threadId, projectId: chosen || null })
  return (
    <ActionDialog title="Move thread" size="small" submitLabel="Move" action={move} onClose={close}>
      <Select
        label="Project"
        hint="Its next questions use that project’s sources and instructions. What it has already said stays in it."
        options={[...projects.map(({ projectId, name }): [string, string] => [projectId, name]), ['', 'No project']]}
        value={chosen}
        onChange={setChosen}
      />
    </ActionDialog>
  )
}

function DeleteDialog({ project: { projectId, name } }: { project: Project }): ReactElement {
  const preview = useLoaded(useCallback(() => call('previewDeletion', { projectId }), [projectId]))
  const { attempt, busy, error } = useAction()

  function erase(): void {
    if (preview.state === 'ready') attempt(() => call('deleteProject', { projectId }).then(close))
  }

  return (
    <Dialog title={`Delete “${name}”?`} size="medium" onClose={close}>
      <DialogForm
        submitLabel={busy ? 'Erasing…' : 'Delete and erase'}
        destructive
        error={preview.state === 'failed' ? preview.message : error}
        onSubmit={erase}
      >
        {preview.state === 'loading' && <Loading label="Looking at what it holds" />}
        {preview.state === 'ready' && (
          <div className={styles.deletion}>
            <p>This erases, and cannot be undone:</p>
            <ul>
              {describeDeletion(preview.value).map((line) => (
                <li key={line}>{line}</li>
              ))}
            </ul>
            <p>
              {describeKept(preview.value).join(' ')}
              {preview.value.threads > 0 && ' To keep a thread, move it out first.'}
            </p>
          </div>
        )}
      </DialogForm>
    </Dialog>
  )
}
