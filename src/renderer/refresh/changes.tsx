import type { ReactElement } from 'react'
import { byGravity, describeSourceState, type Refresh, summariseSources } from '@shared/refresh/schema'
import { Notice } from '../ui/notice'
import { ChangeCard } from './change-card'
import styles from './changes.module.css'

interface ChangesProps {
  runId: string
  refresh: Refresh
  /** The report's, since this is the tab that it opens on. */
  notes: string[]
}

/** Claim by claim, what differs from the earlier version. Then what became of its sources. */
export function Changes({ runId, refresh, notes }: ChangesProps): ReactElement {
  const { changes, sources } = refresh
  return (
    <div className={styles.changes}>
      {notes.map((note, index) => (
        <Notice key={index} tone="warning">
          {note}
        </Notice>
      ))}
      {changes.length > 0 && (
        <ol aria-label="Changes">
          {byGravity(refresh).map((change, index) => (
            <ChangeCard key={index} id={`${runId} change ${index}`} change={change} />
          ))}
        </ol>
      )}
      <section className={styles.sources} aria-label="Sources rechecked">
        <h3>Sources rechecked</h3>
        <p>{summariseSources(refresh)}</p>
        <ul>
          {sources.map(({ source, name, state, reason }) => (
            <li key={source}>
              <span title={source}>{name}</span>
              <span data-state={state}>{describeSourceState(state)}</span>
              {reason !== null && <p>{reason}</p>}
            </li>
          ))}
        </ul>
      </section>
    </div>
  )
}
