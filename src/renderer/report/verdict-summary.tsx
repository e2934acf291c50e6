import { TriangleAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { type Block, verdictSchema } from '@shared/report'
import { sentencesOf, VERDICTS } from '@shared/report-reading'
import { Tooltip } from '../ui/tooltip'
import styles from './report-view.module.css'

export function VerdictSummary({ blocks }: { blocks: Block[] }): ReactElement {
  const byVerdict = Map.groupBy(sentencesOf(blocks), (sentence) => sentence.verdict)
  return (
    <ul className={styles.verdicts} aria-label="Sentences by verdict">
      {verdictSchema.options.map((verdict) => {
        const count = byVerdict.get(verdict)?.length
        const { label, meaning, doubtful } = VERDICTS[verdict]
        if (count === undefined) return null
        return (
          <li key={verdict}>
            <Tooltip content={meaning}>
              <button type="button" data-doubtful={doubtful} data-verdict={verdict}>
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
