import { type ReactElement, useMemo } from 'react'
import type { Draft, Report } from '@shared/report'
import { bylineOf } from '@shared/report-reading'
import type { Metrics } from '@shared/run-view'
import { Notice } from '../ui/notice'
import { Spinner } from '../ui/spinner'
import { Bibliography } from './bibliography'
import { BlockView } from './block-view'
import { CoverageList } from './coverage-list'
import { describeMetrics } from './describe-metrics'
import prose from './prose.module.css'
import { ReportActions } from './report-actions'
import { ReportContext } from './report-context'
import styles from './report-view.module.css'
import { VerdictSummary } from './verdict-summary'

interface ReportViewProps {
  runId: string
  /** The draft and then the report, shown by the same elements so that the reader keeps their place. */
  content: Draft
  report: Report | null
  metrics: Metrics
}

export function ReportView({ runId, content, report, metrics }: ReportViewProps): ReactElement {
  const { title, blocks, citations } = content
  const context = useMemo(() => ({ runId, citations }), [runId, citations])

  return (
    <ReportContext value={context}>
      <article className={styles.report} aria-label="Report" aria-busy={report === null} data-reading-start>
        <header>
          <h2 dir="auto">{title}</h2>
          <p className={styles.byline}>{report ? bylineOf(report) : 'A draft, still being written.'}</p>
          <div className={styles.bar}>
            {report ? (
              <>
                <VerdictSummary blocks={blocks} />
                <ReportActions runId={runId} />
              </>
            ) : (
              <span className={styles.writing}>
                <Spinner />
                Writing
              </span>
            )}
          </div>
        </header>
        {report?.notes.map((note, index) => (
          <Notice key={index} tone="warning">
            {note}
          </Notice>
        ))}
        <div className={prose.prose}>
          {blocks.map((block, index) => (
            <BlockView key={index} block={block} />
          ))}
        </div>
        {report && (
          <footer>
            {citations.length > 0 && <Bibliography citations={citations} />}
            <CoverageList coverage={report.coverage} />
            <p className={styles.metrics}>{describeMetrics(metrics)}</p>
          </footer>
        )}
      </article>
    </ReportContext>
  )
}
