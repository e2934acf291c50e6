import { type ReactElement, useEffect, useMemo, useRef } from 'react'
import type { Citation } from '@shared/report'
import { bylineOf } from '@shared/report-reading'
import type { RunView } from '@shared/run-view'
import { openSource } from '../source/source-store'
import { Notice } from '../ui/notice'
import { Spinner } from '../ui/spinner'
import { Bibliography } from './bibliography'
import { Blocks } from './blocks'
import { CoverageList } from './coverage-list'
import { ReportActions } from './report-actions'
import { type CitationOpener, ReportContext } from './report-context'
import styles from './report-view.module.css'
import { VerdictSummary } from './verdict-summary'
import type { Version } from './versions'

interface ReportViewProps {
  runId: string
  /** A draft and then the report are shown by the same elements, so that the reader keeps their place. */
  version: Version
  view: RunView
}

export function ReportView({ runId, version: { number, stage, content }, view }: ReportViewProps): ReactElement {
  const { title, blocks, citations } = content
  const report = stage === 'final' ? view.report : null
  const opener = useCitationOpener(`${runId} ${number}`, citations)

  return (
    <ReportContext value={opener}>
      <article className={styles.report} aria-label="Report" aria-busy={stage === 'writing'}>
        <header>
          <h2 dir="auto">{title}</h2>
          <p className={styles.byline}>{report ? bylineOf(report) : describeDraft(stage, view)}</p>
          <div className={styles.bar}>
            {stage === 'writing' ? (
              <span className={styles.writing}>
                <Spinner />
                Writing
              </span>
            ) : (
              <VerdictSummary blocks={blocks} />
            )}
            {report && <ReportActions runId={runId} />}
          </div>
        </header>
        {report?.notes.map((note, index) => (
          <Notice key={index} tone="warning">
            {note}
          </Notice>
        ))}
        <Blocks blocks={blocks} citations={citations} />
        {stage !== 'writing' && (
          <footer>
            {citations.length > 0 && <Bibliography citations={citations} />}
            {report && <CoverageList coverage={report.coverage} />}
          </footer>
        )}
      </article>
    </ReportContext>
  )
}

function describeDraft(stage: Version['stage'], { report }: RunView): string {
  if (stage === 'writing') return 'A draft, still being written and checked.'
  return report ? 'A draft that was not chosen as the report.' : 'A checked draft, which may still be revised.'
}

function useCitationOpener(draftId: string, citations: Citation[]): CitationOpener {
  const latest = useRef(citations)
  useEffect(() => {
    latest.current = citations
  }, [citations])
  return useMemo(
    () => ({
      draftId,
      open: (citation, opener) =>
        openSource({ listId: draftId, noun: 'Citation', excerpts: latest.current, index: citation.number - 1 }, opener),
    }),
    [draftId],
  )
}
