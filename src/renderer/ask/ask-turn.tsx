import { Check, CircleAlert, ListPlus, NotebookPen } from 'lucide-react'
import { useMemo, useRef, useState, type ReactElement } from 'react'
import { EXITS, type Turn } from '@shared/ask/kind'
import { countOf } from '@shared/format/words'
import { bylineOf, sentencesOf } from '@shared/report/reading'
import type { Draft } from '@shared/report/schema'
import type { RunView } from '@shared/runs/view'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { readyComposer } from '../composer/focus'
import { INTENTS } from '../composer/intents'
import { Meter } from '../conversation/meter'
import { Steps, type BodyProps } from '../conversation/timeline/timeline'
import { noteFocusedSentence, NoteOffer } from '../notes/note-offer'
import { beginNote } from '../notes/notes-store'
import { Blocks } from '../report/body/blocks'
import { ReportContext, useCitationOpener } from '../report/citations/context'
import { EvidenceCard } from '../report/citations/evidence-card'
import { VerdictSummary } from '../report/citations/labels'
import { ReportActions } from '../report/report-header'
import { ReviewDock } from '../report/review/review-dock'
import { useReview } from '../report/review/use-review'
import { currentOf, useWalk } from '../report/review/walk'
import { useThreads } from '../threads/threads-store'
import { Button, IconButton } from '../ui/button'
import { Disclosure } from '../ui/disclosure'
import { onPlainKey } from '../ui/keys'
import { ErrorNotice, Notice } from '../ui/notice'
import { Spinner } from '../ui/progress'
import styles from './ask.module.css'

/** One turn of a conversation: a line for the work, and the answer. Only a turn that waits or stopped shows its steps. */
export function AskTurn({ stopped, ...props }: BodyProps): ReactElement {
  const { threadId, runId, view, onOpen } = props
  const { turn, report, draft, status } = view
  if (turn === null && status !== 'running')
    return (
      <>
        <Steps {...props} />
        {stopped}
      </>
    )

  const content = report ?? draft
  const summary = turn ? (
    summarise(turn)
  ) : (
    <>
      <Spinner />
      <span dir="auto">{describeWork(view)}</span>
    </>
  )
  return (
    <>
      <div className={styles.work}>
        <Disclosure summary={summary} onOpen={onOpen}>
          <section className={styles.details} aria-label="How this was answered">
            <Steps {...props} />
            {turn && <TurnFacts turn={turn} />}
            <Meter runId={runId} view={view} />
          </section>
        </Disclosure>
      </div>
      {content && content.blocks.length > 0 && <Answer threadId={threadId} runId={runId} view={view} draft={content} />}
      {stopped}
    </>
  )
}

/** Says only what is out of the ordinary. The rest is inside. */
function summarise({ toolCalls, errors, retries, exit }: Turn): string {
  const failed = errors.length > 0 ? `, ${errors.length} failed` : ''
  return [
    'How this was answered',
    toolCalls.length > 0 && countOf(toolCalls.length, 'tool call') + failed,
    retries > 0 && countOf(retries, 'retry', 'retries'),
    (exit === 'tool-limit' || exit === 'model-failed') && EXITS[exit],
  ]
    .filter(Boolean)
    .join(' · ')
}

function describeWork({ timeline, draft }: RunView): string {
  const steps = timeline.filter((entry) => entry.type === 'step')
  const running = steps.findLast(({ step }) => step.state === 'running')
  if (running?.progress)
    return `${running.step.label} · ${running.progress.done.toLocaleString('en-US')} of ${running.progress.total.toLocaleString('en-US')}`
  if (running || draft?.blocks.length) return running?.step.label ?? 'Answering'
  // Such as a call that is being tried again.
  const last = steps.at(-1)?.step
  return last?.state === 'failed' ? last.label : 'Thinking'
}

const ENDINGS: Record<Turn['exit'], string> = {
  answered: 'The model answered.',
  'tool-limit': 'The model was stopped from making more tool calls, and answered from what it had by then.',
  'model-failed': 'The model gave no answer, so Footnote did what it could without it.',
  'no-model': 'No model was used.',
}

function TurnFacts({ turn: { nodes, toolCalls, errors, retries, exit, memory } }: { turn: Turn }): ReactElement {
  // Each failed call left one error, in the same order.
  const failed = toolCalls.filter(({ ok }) => !ok)
  return (
    <dl className={styles.facts}>
      <dt>Nodes</dt>
      <dd>{nodes.join(' → ')}</dd>
      <dt>Tool calls</dt>
      <dd>
        {toolCalls.length === 0 ? (
          'None'
        ) : (
          <ol>
            {toolCalls.map((call, index) => (
              <li key={index}>
                {call.ok ? <Check aria-label="Done" /> : <CircleAlert aria-label="Failed" data-failed />}
                <p>
                  {call.tool} <code>{call.input}</code>
                </p>
                {!call.ok && <p dir="auto">{errors[failed.indexOf(call)]?.message}</p>}
              </li>
            ))}
          </ol>
        )}
      </dd>
      <dt>Retries</dt>
      <dd>{retries === 0 ? 'None' : `${countOf(retries, 'attempt')} to reach a model failed.`}</dd>
      <dt>Exit</dt>
      <dd>{ENDINGS[exit]}</dd>
      {memory.turns > 0 && (
        <>
          <dt>Memory</dt>
          <dd dir="auto">
            {countOf(memory.turns, 'earlier turn')}, summarised: {memory.summary}
          </dd>
        </>
      )}
    </dl>
  )
}

interface AnswerProps {
  threadId: string
  runId: string
  view: RunView
  /** The answer, or what has been written of it. */
  draft: Draft
}

/** Has a report's citations and verdicts, and nothing of its frame. */
function Answer({ threadId, runId, view, draft }: AnswerProps): ReactElement {
  const { report, question } = view
  const { blocks, citations } = draft
  const text = useRef<HTMLDivElement>(null)
  const sentences = useMemo(() => sentencesOf(blocks), [blocks])
  const opener = useCitationOpener(runId, citations, text)
  const review = useReview(runId, view)
  const { walk, setWalk, reviewAll, onTextClick } = useWalk(sentences, report !== null && !review.busy)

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
        <div
          ref={text}
          data-editing={walk !== null}
          onClick={onTextClick}
          onKeyDown={onPlainKey({ s: report !== null && (() => noteFocusedSentence(runId)) })}
        >
          <Blocks blocks={blocks} citations={citations} marked={walk && currentOf(walk, sentences)} />
          <EvidenceCard text={text} sentences={sentences} citations={citations} />
        </div>
        {report && <NoteOffer runId={runId} text={text} />}
        {report && (
          <footer>
            <VerdictSummary sentences={sentences} onPick={reviewAll} />
            <AddToReport threadId={threadId} runId={runId} />
            <Button variant="quiet" icon={INTENTS.research.icon} onClick={researchInFull}>
              Research this in full
            </Button>
            <IconButton
              icon={NotebookPen}
              label="Save the answer as a note"
              onClick={() => beginNote({ kind: 'answer', runId })}
            />
            <ReportActions subject={{ runId }} />
          </footer>
        )}
        {walk && (
          <ReviewDock draft={draft} sentences={sentences} text={text} walk={walk} onWalk={setWalk} review={review} />
        )}
      </article>
    </ReportContext>
  )
}

const MAX_NAMED = 3

/** What an answer went without. It has no list of sources, so a file added with its question is accounted for here. */
function warningsOf({ report, files }: Pick<RunView, 'report' | 'files'>): string[] {
  if (report === null) return []
  const isAdded = (source: string): boolean =>
    files.some((path) => source.startsWith(path) && /^$|^[/\\]/.test(source.slice(path.length)))
  const unread = report.coverage.filter(({ state, source }) => state === 'unreadable' && isAdded(source))
  const others = unread.length - MAX_NAMED
  return [
    ...report.notes,
    ...unread.slice(0, MAX_NAMED).map(({ name, reason }) => `${name} could not be read. ${reason ?? ''}`.trim()),
    ...(others > 0 ? [`${countOf(others, 'other file')} could not be read either.`] : []),
  ]
}

/** Adds an answer to the thread's report, if it has one, and then leads there. */
function AddToReport({ threadId, runId }: { threadId: string; runId: string }): ReactElement | null {
  const reportRunId = useThreads(({ threads }) => threads?.find((one) => one.threadId === threadId)?.reportRunId)
  const { attempt, error } = useAction()
  const [addedTo, setAddedTo] = useState<string | null>(null)
  if (!reportRunId) return null

  const isAdded = addedTo === reportRunId
  const add = (): void => attempt(() => call('addAnswerToReport', { runId }).then(() => setAddedTo(reportRunId)))

  function show(): void {
    const run = document.querySelector(`[data-run="${reportRunId}"]`)
    const end = [...(run?.querySelectorAll('[data-prose] > h3') ?? [])].at(-1) ?? run
    end?.scrollIntoView({ block: 'center' })
    setAddedTo(null)
  }

  return (
    <>
      <Button
        variant="quiet"
        icon={isAdded ? Check : ListPlus}
        aria-live="polite"
        // The second half of a double click is no wish to leave.
        onClick={({ detail }) => detail < 2 && (isAdded ? show() : add())}
      >
        {isAdded ? 'Added: show it' : 'Add to report'}
      </Button>
      <ErrorNotice message={error} />
    </>
  )
}
