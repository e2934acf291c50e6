import type { ReactElement, ReactNode } from 'react'
import { summariseRefresh } from '@shared/refresh/schema'
import { bylineOf, caveatOn, sentencesOf } from '@shared/report/reading'
import type { RunView } from '@shared/runs/view'
import { Notice } from '../ui/notice'
import { Spinner } from '../ui/spinner'
import { presentationOf } from './presentation'
import { ReportActions } from './report-actions'
import styles from './report-view.module.css'
import type { Version } from './versions'

interface ReportHeaderProps {
  runId: string
  version: Version
  view: RunView
  /** The summary of its verdicts. */
  children: ReactNode
}

export function ReportHeader({ runId, version: { stage, content }, view, children }: ReportHeaderProps): ReactElement {
  const caveat = caveatOn(sentencesOf(content.blocks))
  return (
    <header>
      <h2 dir="auto">{content.title}</h2>
      <div className={styles.byline}>
        <p>{describe(stage, view)}</p>
        {stage === 'final' && <ReportActions runId={runId} view={view} />}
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

function describe(stage: Version['stage'], view: RunView): string {
  const { report, edits } = view
  if (stage === 'writing') return 'A draft, still being written and checked.'
  if (report === null) return 'A checked draft, which may still be revised.'
  if (stage !== 'final') return presentationOf(view).earlierDraft
  return edits.length === 0 || report.audit ? bylineOf(report) : `${bylineOf(report)} Edited by you.`
}
