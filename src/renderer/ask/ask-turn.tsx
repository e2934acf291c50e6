import type { ReactElement } from 'react'
import { describeTurn } from '@shared/ask/turns'
import type { RunView } from '@shared/runs/view'
import type { BodyProps } from '../conversation/bodies'
import { Meter } from '../conversation/meter'
import { Steps } from '../conversation/timeline/timeline'
import { Disclosure } from '../ui/disclosure'
import { Spinner } from '../ui/spinner'
import { Answer } from './answer'
import styles from './ask.module.css'
import { TurnFacts } from './turn-facts'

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
    describeTurn(turn)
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

function describeWork({ timeline, draft }: RunView): string {
  const steps = timeline.flatMap((entry) => (entry.type === 'step' ? entry.step : []))
  const running = steps.findLast(({ state }) => state === 'running')
  if (running || draft?.blocks.length) return running?.label ?? 'Answering'
  // Such as a call that is being tried again.
  const last = steps.at(-1)
  return last?.state === 'failed' ? last.label : 'Thinking'
}
