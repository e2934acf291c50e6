import { CircleAlert, CircleMinus, Eye, type LucideIcon, Quote } from 'lucide-react'
import { type ReactElement, useMemo, useState } from 'react'
import { Virtuoso } from 'react-virtuoso'
import type { Coverage } from '@shared/report'
import { summariseCoverage } from '@shared/report-reading'
import styles from './appendix.module.css'

/** What went unread is listed before what was read to no effect, since the reader may need to act on it. */
const STATES: Record<Coverage['state'], { label: string; icon: LucideIcon; rank: number }> = {
  cited: { label: 'Cited', icon: Quote, rank: 0 },
  unreadable: { label: 'Unreadable', icon: CircleAlert, rank: 1 },
  skipped: { label: 'Skipped', icon: CircleMinus, rank: 2 },
  read: { label: 'Read', icon: Eye, rank: 3 },
}

const MAX_HEIGHT = 380

export function CoverageList({ coverage }: { coverage: Coverage[] }): ReactElement {
  const files = useMemo(() => coverage.toSorted((a, b) => STATES[a.state].rank - STATES[b.state].rank), [coverage])
  const [height, setHeight] = useState(0)
  return (
    <section className={styles.appendix} aria-label="Coverage">
      <h3>
        Coverage <span>{summariseCoverage(coverage)}</span>
      </h3>
      <Virtuoso
        // A list without height would never measure its first row.
        style={{ height: Math.max(1, Math.min(height, MAX_HEIGHT)) }}
        data={files}
        totalListHeightChanged={setHeight}
        itemContent={(_index, file) => <CoverageRow file={file} />}
      />
    </section>
  )
}

function CoverageRow({ file }: { file: Coverage }): ReactElement {
  const { label, icon: Icon } = STATES[file.state]
  return (
    <div className={styles.file}>
      <span className={styles.state} data-state={file.state}>
        <Icon />
        {label}
      </span>
      <div>
        <span title={file.source}>{file.name}</span>
        {file.reason !== null && <p>{file.reason}</p>}
      </div>
    </div>
  )
}
