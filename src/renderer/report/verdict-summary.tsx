import { TriangleAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { STANDINGS, tallyOf, type Standing } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import { Tooltip } from '../ui/tooltip'
import styles from './report-view.module.css'

interface VerdictSummaryProps {
  sentences: Sentence[]
  onPick: (standing: Standing) => void
}

export function VerdictSummary({ sentences, onPick }: VerdictSummaryProps): ReactElement {
  return (
    <ul className={styles.verdicts} aria-label="Sentences by verdict">
      {tallyOf(sentences).map(({ standing, count }) => {
        const { label, meaning, doubtful } = STANDINGS[standing]
        return (
          <li key={standing}>
            <Tooltip content={meaning}>
              <button type="button" data-doubtful={doubtful} data-standing={standing} onClick={() => onPick(standing)}>
                {doubtful && <TriangleAlert />}
                {count} {label}
              </button>
            </Tooltip>
          </li>
        )
      })}
    </ul>
  )
}
