import { Check, RefreshCw } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { ExportSubject } from '@shared/contract/export'
import { summariseRefresh } from '@shared/refresh/schema'
import { bylineOf, caveatOn, sentencesOf } from '@shared/report/reading'
import { isEdited, isFinished, type RunView } from '@shared/runs/view'
import { call } from '../bridge/client'
import { useAction, type Action } from '../bridge/hooks'
import { INTENTS } from '../composer/intents'
import { sendRefresh } from '../composer/send'
import { useThreads } from '../threads/threads-store'
import { Button } from '../ui/button'
import { ErrorNotice, Notice } from '../ui/notice'
import { Spinner } from '../ui/progress'
import { Tooltip } from '../ui/tooltip'
import { CopyButton, ExportButtons } from './export-dialog'
import { presentationOf } from './presentation-of'
import styles from './report-view.module.css'
import type { Version } from './versions'

interface ReportHeaderProps {
  runId: string
  version: Version
  /** How many edits the version on screen has, where that is not the latest. */
  shownEdits: number | null
  view: RunView
  title: ReactNode
  /** The summary of its verdicts. */
  children: ReactNode
}

export function ReportHeader({
  runId,
  version: { number, stage, content },
  shownEdits,
  view,
  title,
  children,
}: ReportHeaderProps): ReactElement {
  const caveat = caveatOn(sentencesOf(content.blocks))
  const subject = stage === 'final' ? { runId, edits: shownEdits ?? undefined } : { runId, draft: number }
  return (
    <header>
      <h2 dir="auto">{title}</h2>
      <div className={styles.byline}>
        <p>{describe(stage, view, shownEdits)}</p>
        {view.report && <ReportActions subject={subject} view={view} />}
        {stage === 'checked' && <ChooseDraft key={number} runId={runId} view={view} number={number} />}
      </div>
      {view.refresh && (
        <div className={styles.refreshed}>
          <Notice tone="info">{summariseRefresh(view.refresh)}</Notice>
        </div>
      )}
      <div className={styles.bar}>
        {stage === 'writing' ? (
          <span className={styles.writing}>
            <Spinner />
            Writing
          </span>
        ) : (
          children
        )}
      </div>
      {caveat !== null && <p className={styles.caveat}>{caveat}</p>}
    </header>
  )
}

function describe(stage: Version['stage'], view: RunView, shownEdits: number | null): string {
  const { report } = view
  if (stage === 'writing') return 'A draft, still being written and checked.'
  if (report === null) return 'A checked draft, which may still be revised.'
  if (stage !== 'final') return presentationOf(view).earlierDraft
  return isEdited(view, shownEdits ?? undefined) ? `${bylineOf(report)} Edited by you.` : bylineOf(report)
}

/** An answer, which cannot be refreshed, gives no `view`. */
export function ReportActions({ subject, view }: { subject: ExportSubject; view?: RunView }): ReactElement {
  const { attempt, error } = useAction()
  return (
    <>
      <div className={styles.actions} aria-live="polite">
        <ExportButtons subject={subject} content={view?.report} attempt={attempt}>
          {view && subject.draft === undefined && <RefreshButton runId={subject.runId} view={view} attempt={attempt} />}
          <CopyButton subject={subject} attempt={attempt} />
        </ExportButtons>
      </div>
      <ErrorNotice message={error} />
    </>
  )
}

interface RefreshButtonProps {
  runId: string
  view: RunView
  attempt: Action['attempt']
}

/** Only a thread's latest report has one. It looks where that report looked. */
function RefreshButton({ runId, view, attempt }: RefreshButtonProps): ReactElement | null {
  const thread = useThreads(({ threads }) => threads?.find(({ reportRunId }) => reportRunId === runId))
  if (!thread || thread.status === 'running' || thread.status === 'waiting') return null

  const start = (): Promise<void> => sendRefresh(thread.threadId, view)

  return (
    <Tooltip content={INTENTS.refresh.meaning}>
      <Button variant="quiet" icon={RefreshCw} onClick={() => attempt(start)}>
        Refresh
      </Button>
    </Tooltip>
  )
}

interface ChooseDraftProps {
  runId: string
  view: RunView
  number: number
}

/** For a draft that is not the report. */
function ChooseDraft({ runId, view, number }: ChooseDraftProps): ReactElement | null {
  const { attempt, busy, error } = useAction()
  const { report, edits, revision, status } = view
  if (!report?.draftNumber || !isFinished(status)) return null

  // Choosing a draft is an edit too, but of no draft's text.
  const hasEdits = edits.some(
    ({ before }, index) =>
      before.draftNumber === report.draftNumber &&
      (edits[index + 1]?.before ?? report).draftNumber === report.draftNumber,
  )
  function choose(button: HTMLElement): void {
    const tab = button.closest('[data-reading-start]')?.querySelector<HTMLElement>('[role=tab][aria-selected=true]')
    attempt(() => call('chooseDraft', { runId, revision, number }).then(() => tab?.focus({ preventScroll: true })))
  }

  return (
    <>
      <Button icon={Check} aria-busy={busy} onClick={({ currentTarget }) => choose(currentTarget)}>
        Use this draft
      </Button>
      {hasEdits && (
        <Notice tone="info">
          Your edits stay with draft {report.draftNumber}, and come back if you choose that again.
        </Notice>
      )}
      <ErrorNotice message={error} />
    </>
  )
}
