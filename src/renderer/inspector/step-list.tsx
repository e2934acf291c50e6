import type { ReactElement } from 'react'
import type { CheckpointSummary } from '@shared/contract/inspector'
import { countOf } from '@shared/format/words'
import styles from './inspector.module.css'
import { describeCall, nameOfNode, nameOfStep } from './words'

export interface Selection {
  checkpointId: string
  /** Null for the checkpoint itself. */
  call: number | null
}

interface StepListProps {
  checkpoints: CheckpointSummary[]
  selection: Selection
  onSelect: (selection: Selection) => void
}

/** The path in order. The chosen step opens to the calls that it made. */
export function StepList({ checkpoints, selection, onSelect }: StepListProps): ReactElement {
  return (
    <ol className={styles.steps} aria-label="Checkpoints">
      {checkpoints.map((checkpoint) => {
        const { id, calls } = checkpoint
        const isOpen = id === selection.checkpointId
        return (
          <li key={id}>
            <button
              type="button"
              aria-current={isOpen && selection.call === null}
              onClick={() => onSelect({ checkpointId: id, call: null })}
            >
              <span>{nameOfStep(checkpoint)}</span>
              {calls.length > 0 && <small>{countOf(calls.length, 'call')}</small>}
            </button>
            {isOpen && calls.length > 0 && (
              <ol aria-label="Calls">
                {calls.map((call) => (
                  <li key={call.index}>
                    <button
                      type="button"
                      aria-current={call.index === selection.call}
                      onClick={() => onSelect({ checkpointId: id, call: call.index })}
                    >
                      <span>
                        {nameOfNode(call.kind)} <small>{call.branch}</small>
                      </span>
                      <small>{describeCall(call)}</small>
                    </button>
                  </li>
                ))}
              </ol>
            )}
          </li>
        )
      })}
    </ol>
  )
}
