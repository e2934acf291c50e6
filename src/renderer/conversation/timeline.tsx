import type { ReactElement } from 'react'
import { openPromptOf, type RunView, type TimelineEntry } from '@shared/run-view'
import { countOf } from '@shared/words'
import { Disclosure } from '../ui/disclosure'
import { Spinner } from '../ui/spinner'
import { BriefCard } from './brief-card'
import { ClarifyCard } from './clarify-card'
import { PastPrompt } from './past-prompt'
import { StepRow } from './step-row'
import styles from './timeline.module.css'

interface TimelineProps {
  threadId: string
  runId: string
  view: RunView
}

/** What happened between the question and the report. It folds away as soon as there is something to read. */
export function Timeline({ threadId, runId, view }: TimelineProps): ReactElement {
  const openPrompt = openPromptOf(view)
  const running = view.status === 'running'

  function render(entry: TimelineEntry): ReactElement {
    if (entry.type === 'step') return <StepRow key={`step ${entry.step.id}`} entry={entry} live={running} />
    const { prompt } = entry
    const key = `prompt ${prompt.id}`
    if (prompt !== openPrompt) return <PastPrompt key={key} entry={entry} />
    return (
      <li key={key} className={styles.prompt}>
        {prompt.kind === 'clarify' ? (
          <ClarifyCard runId={runId} prompt={prompt} />
        ) : (
          <BriefCard threadId={threadId} runId={runId} prompt={prompt} />
        )}
      </li>
    )
  }

  const list = (
    <ol className={styles.timeline} aria-label="Steps">
      {view.timeline.map(render)}
      {running && view.timeline.length === 0 && (
        <li className={styles.starting}>
          <Spinner />
          Starting
        </li>
      )}
    </ol>
  )
  return (view.report ?? view.draft) ? <Disclosure summary={summarise(view.timeline)}>{list}</Disclosure> : list
}

function summarise(timeline: TimelineEntry[]): string {
  const steps = timeline.filter((entry) => entry.type === 'step')
  const failed = steps.filter(({ step }) => step.state === 'failed').length
  return `How this was researched · ${countOf(steps.length, 'step')}${failed > 0 ? `, ${failed} failed` : ''}`
}
