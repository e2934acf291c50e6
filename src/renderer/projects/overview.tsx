import {
  BookMarked,
  FileText,
  Folder,
  Globe,
  Pencil,
  RefreshCw,
  RotateCw,
  TriangleAlert,
  X,
  type LucideIcon,
} from 'lucide-react'
import { useCallback, useMemo, useState, type ReactElement, type ReactNode } from 'react'
import { keyOf, locationOf, nameOfAddress, type DocumentSource } from '@shared/contract/document-sources'
import type { FolderStatus } from '@shared/contract/library'
import type { OutdatedReport, Project, ProjectContents, ProjectDocument } from '@shared/contract/projects'
import { baseNameOf, countOf, shorten } from '@shared/format/words'
import { call } from '../bridge/client'
import { useLoaded, type Action } from '../bridge/hooks'
import { sendRefresh } from '../composer/send'
import { titleOf } from '../library/files/arrange'
import { useFileCommands } from '../library/files/file-commands'
import { describeActivity } from '../library/library-store'
import { relativeTime } from '../threads/dates'
import { openThread, useThreads } from '../threads/threads-store'
import { ActionDialog } from '../ui/action-dialog'
import { Button, IconButton, LinkButton } from '../ui/button'
import { useNow } from '../ui/hooks'
import type { MenuItem } from '../ui/menu'
import { ErrorNotice } from '../ui/notice'
import styles from './project-page.module.css'
import { showProjectDialog } from './projects-store'

const CLOCK_TICK_MS = 30_000
const MOST_NEWS = 8

interface OverviewProps {
  project: Project
  contents: ProjectContents
  /** To add a source. */
  ways: MenuItem[]
  attempt: Action['attempt']
}

export function Overview({ project, contents, ways, attempt }: OverviewProps): ReactElement {
  const { projectId, sources, instructions } = project
  const threads = useThreads((state) => state.threads)
  const [removing, setRemoving] = useState<DocumentSource | null>(null)
  const outdated = useLoaded(
    useCallback(() => call('listOutdatedReports', { projectId }), [projectId]),
    useMemo(() => [contents, threads], [contents, threads]),
  )
  const { read = [], ...others } = Object.groupBy(contents.documents, ({ state }) =>
    state === 'locked' ? 'unreadable' : state,
  )
  const mention = (state: keyof typeof others, words: string): string | undefined =>
    others[state] && `${others[state].length.toLocaleString('en-US')} ${words}`
  const holdings = [
    countOf(read.length, 'document'),
    mention('waiting', 'still to be read'),
    mention('unreadable', 'that could not be read'),
    mention('skipped', 'skipped'),
    countOf(threads?.filter((thread) => thread.projectId === projectId).length ?? 0, 'thread'),
  ]

  return (
    <div className={styles.column}>
      {outdated.state === 'failed' && <ErrorNotice message={`The reports could not be checked. ${outdated.message}`} />}
      {outdated.state === 'ready' && outdated.value.length > 0 && (
        <Part title="Reports that cite a changed source">
          <ul>
            {outdated.value.map((report) => (
              <ReportRow key={report.threadId} report={report} attempt={attempt} />
            ))}
          </ul>
        </Part>
      )}
      <News project={project} contents={contents} />
      <Part title="Sources" note={holdings.filter(Boolean).join(' · ')}>
        {sources.length > 0 ? (
          <ul>
            {sources.map((source) => (
              <SourceRow
                key={keyOf(source)}
                source={source}
                status={contents.statuses.find(({ folder }) => folder === keyOf(source))}
                document={contents.documents.find(({ path }) => path === locationOf(source))}
                onSave={(url) => attempt(() => call('saveProjectPage', { projectId, url }))}
                onRemove={() => setRemoving(source)}
              />
            ))}
          </ul>
        ) : (
          <div className={styles.start}>
            <p>Every thread in this project reads its sources, and no other project’s. Drop them anywhere, or:</p>
            {ways.map(({ label, icon, run }) => (
              <Button key={label} icon={icon} onClick={run}>
                {label}
              </Button>
            ))}
          </div>
        )}
      </Part>
      <Part title="Standing instructions">
        <div className={styles.instructions} data-empty={instructions === ''}>
          <p dir="auto">{instructions || 'None. Say how to write here: the spelling, the units, the audience.'}</p>
          <IconButton
            icon={Pencil}
            label="Edit the instructions"
            onClick={() => showProjectDialog({ kind: 'edit', project })}
          />
        </div>
      </Part>
      {removing && (
        <ActionDialog
          title="Remove this source?"
          size="small"
          submitLabel="Remove"
          busyLabel="Removing…"
          destructive
          action={() => call('removeProjectSource', { projectId, source: removing })}
          onClose={() => setRemoving(null)}
        >
          <p className={styles.deletion}>
            New questions in this project will not read “{nameOf(removing)}”. Its saved text is erased, unless a thread
            has read it or it is used elsewhere. Your own files are not touched.
          </p>
        </ActionDialog>
      )}
    </div>
  )
}

function Part({ title, note, children }: { title: string; note?: string; children: ReactNode }): ReactElement {
  return (
    <section className={styles.part} aria-label={title}>
      <h2>
        {title} {note && <span>{note}</span>}
      </h2>
      {children}
    </section>
  )
}

function ReportRow({ report, attempt }: { report: OutdatedReport; attempt: Action['attempt'] }): ReactElement {
  const { threadId, title, sources } = report
  const changes = sources.map(({ name, state }) => `${name} has ${state}`).join(', ')
  return (
    <li data-tone="warning">
      <TriangleAlert />
      <button type="button" dir="auto" onClick={() => openThread(threadId)}>
        {title}
      </button>
      <small title={shorten(changes, 1000)}>{changes}</small>
      <Button
        variant="quiet"
        icon={RefreshCw}
        aria-label={`Refresh ${title}`}
        onClick={() => attempt(() => sendRefresh(threadId, report).then(() => openThread(threadId)))}
      >
        Refresh
      </Button>
    </li>
  )
}

function News({ project, contents }: Pick<OverviewProps, 'project' | 'contents'>): ReactElement | null {
  const { documents, visitedAt } = contents
  const now = useNow(CLOCK_TICK_MS)
  const [showsAll, setShowsAll] = useState(false)
  const { commands, dialog } = useFileCommands(project, documents, () => undefined)
  const news = documents.filter((document) => document.news !== null)
  if (visitedAt === null || news.length === 0) return null
  return (
    <Part title="New since your last visit" note={relativeTime(visitedAt, now)}>
      <ul>
        {news.slice(0, showsAll ? undefined : MOST_NEWS).map((document) => (
          <li key={document.path}>
            <FileText />
            <button type="button" dir="auto" onClick={() => commands.open(document)}>
              {titleOf(document)}
            </button>
            <small>{titleOf(document) !== document.name && document.name}</small>
            <span>{document.news === 'added' ? 'Added' : 'Changed'}</span>
          </li>
        ))}
      </ul>
      {!showsAll && news.length > MOST_NEWS && (
        <p>
          <LinkButton onClick={() => setShowsAll(true)}>Show all {news.length.toLocaleString('en-US')}</LinkButton>
        </p>
      )}
      {dialog}
    </Part>
  )
}

const ICONS: Record<DocumentSource['kind'], LucideIcon> = {
  folder: Folder,
  file: FileText,
  page: Globe,
  zotero: BookMarked,
}

interface SourceRowProps {
  source: DocumentSource
  status: FolderStatus | undefined
  /** Where the source is one document. */
  document: ProjectDocument | undefined
  onSave: (url: string) => void
  onRemove: () => void
}

function SourceRow({ source, status, document, onSave, onRemove }: SourceRowProps): ReactElement {
  const now = useNow(CLOCK_TICK_MS)
  const problem = status?.problem ?? (document?.state === 'read' ? null : document?.reason)
  const Icon = problem ? TriangleAlert : ICONS[source.kind]
  const name = source.kind === 'page' ? (document?.title ?? nameOf(source)) : nameOf(source)
  const detail = problem ?? (source.kind === 'zotero' ? source.path : locationOf(source))
  return (
    <li data-tone={problem ? 'warning' : undefined}>
      <Icon />
      <strong dir="auto">{name}</strong>
      <small title={detail}>{detail}</small>
      {source.kind === 'page' ? (
        <>
          <span>Saved {relativeTime(source.savedAt, now)}</span>
          <IconButton icon={RotateCw} label={`Save ${name} again`} onClick={() => onSave(source.url)} />
        </>
      ) : (
        status && !document && <span>{describeActivity(status)}</span>
      )}
      <IconButton icon={X} label={`Remove ${name}`} onClick={onRemove} />
    </li>
  )
}

function nameOf(source: DocumentSource): string {
  if (source.kind === 'zotero') return source.name
  return source.kind === 'page' ? nameOfAddress(source.url) : baseNameOf(locationOf(source))
}
