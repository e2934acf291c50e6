import { CircleAlert, Dot } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { countOf } from '@shared/format/words'
import type { StepEntry } from '@shared/runs/view'
import { Spinner } from '../ui/spinner'
import styles from './timeline/lanes.module.css'

const LATEST_SHOWN = 4
/** About what a line of the narrowest lane holds. */
const LINE_LENGTH = 40

/** The latest few, cut to a line each, until the reader asks for all of them in full. */
export function StepParts({ parts, live }: { parts: StepEntry[]; live: boolean }): ReactElement | null {
  const [expanded, setExpanded] = useState(false)
  if (parts.length === 0) return null

  const isLong = parts.length > LATEST_SHOWN
  const isCut = parts.some(({ step }) => Math.max(step.label.length, step.detail?.length ?? 0) > LINE_LENGTH)
  const failed = parts.filter(({ step }) => step.state === 'failed').length
  const all = `Show all ${countOf(parts.length, 'step')}${failed > 0 ? `, ${failed} failed` : ''}`
  return (
    <div className={styles.parts} data-cut={(isLong || isCut) && !expanded}>
      <ol>
        {(expanded ? parts : parts.slice(-LATEST_SHOWN)).map(({ step }) => (
          <li key={step.id} data-state={step.state}>
            {step.state === 'failed' ? (
              <CircleAlert aria-label="Failed" />
            ) : live && step.state === 'running' ? (
              <Spinner />
            ) : (
              <Dot />
            )}
            <p dir="auto">{step.label}</p>
            {step.detail !== null && <p dir="auto">{step.detail}</p>}
          </li>
        ))}
      </ol>
      {(isLong || isCut) && (
        <button type="button" aria-expanded={expanded} onClick={() => setExpanded(!expanded)}>
          {expanded ? 'Show less' : isLong ? all : 'Show in full'}
        </button>
      )}
    </div>
  )
}
