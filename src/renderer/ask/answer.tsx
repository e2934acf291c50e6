import { useMemo, useRef, type ReactElement } from 'react'
import { bylineOf, sentencesOf } from '@shared/report/reading'
import type { Draft } from '@shared/report/schema'
import type { RunView } from '@shared/runs/view'
import { INTENTS } from '../composer/intents'
import { readyComposer } from '../composer/ready'
import { Blocks } from '../report/body/blocks'
import { ReportContext } from '../report/citations/context'
import { EvidenceCard } from '../report/citations/evidence-card'
import { ReportActions } from '../report/report-actions'
import { ReviewDock } from '../report/review/review-dock'
import { useWalk } from '../report/review/use-walk'
import { currentOf } from '../report/review/walk'
import { useCitationOpener } from '../report/use-citation-opener'
import { VerdictSummary } from '../report/verdict-summary'
import { useThreads } from '../threads/threads-store'
import { Button } from '../ui/button'
import { Notice } from '../ui/notice'
import styles from './ask.module.css'
import { warningsOf } from './warnings'

interface AnswerProps {
  threadId: string
  runId: string
  view: RunView
  /** The answer, or what has been written of it. */
  draft: Draft
}

/** Has a report's citations and verdicts, and nothing of its frame. */
export function Answer({ threadId, runId, view, draft }: AnswerProps): ReactElement {
  const { report, question } = view
  const { blocks, citations } = draft
  const text = useRef<HTMLDivElement>(null)
  const sentences = useMemo(() => sentencesOf(blocks), [blocks])
  const opener = useCitationOpener(runId, citations, text)
  const { walk, setWalk, reviewAll, onTextClick } = useWalk(sentences, report !== null)

  function researchInFull(): void {
    const thread = useThreads.getState().threads?.find((other) => other.threadId === threadId)
    readyComposer(threadId, thread?.reportRunId ? 'further' : 'research', question)
  }

  return (
    <ReportContext value={opener}>
      <article className={styles.answer} aria-label="Answer" aria-busy={report === null} data-reading-start>
        {warningsOf(view).map((warning, index) => (
          <Notice key={index} tone="warning">
            {warning}
          </Notice>
        ))}
        {report?.writtenBy === null && citations.length > 0 && <p className={styles.byline}>{bylineOf(report)}</p>}
        <div ref={text} data-editing={walk !== null} onClick={onTextClick}>
          <Blocks blocks={blocks} citations={citations} marked={walk && currentOf(walk, sentences)} />
          <EvidenceCard text={text} sentences={sentences} citations={citations} />
        </div>
        {report && (
          <footer>
            <VerdictSummary sentences={sentences} onPick={reviewAll} />
            <Button variant="quiet" icon={INTENTS.research.icon} onClick={researchInFull}>
              Research this in full
            </Button>
            <ReportActions runId={runId} />
          </footer>
        )}
        {walk && (
          <ReviewDock draft={draft} sentences={sentences} text={text} walk={walk} onWalk={setWalk} editor={null} />
        )}
      </article>
    </ReportContext>
  )
}
