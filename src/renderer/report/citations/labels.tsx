import { Ban, Check, CircleDashed, TriangleAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import {
  describeVerdict,
  isOpenDoubt,
  judgeOf,
  standingOf,
  STANDINGS,
  tallyOf,
  workingsOf,
  type Standing,
} from '@shared/report/reading'
import { describeRetraction, type Retraction, type Sentence } from '@shared/report/schema'
import { Tooltip } from '../../ui/tooltip'
import reportViewStyles from '../report-view.module.css'
import citationButtonStyles from './citation-button.module.css'
import styles from './verdict-note.module.css'

/** A sentence's verdict, why, and whose it is. */
export function VerdictNote({ sentence }: { sentence: Sentence }): ReactElement | null {
  if (sentence.verdict === null) return null
  const judge = judgeOf(sentence)
  const isNeutral = sentence.verdict === 'analysis' || sentence.verdict === 'unchecked'
  const Icon = isOpenDoubt(sentence) ? TriangleAlert : isNeutral ? CircleDashed : Check
  return (
    <div className={styles.note} data-standing={standingOf(sentence)}>
      <Icon />
      <p className={styles.verdict}>
        <strong>{describeVerdict(sentence)}</strong>
        {judge !== null && ` · ${judge}`}
      </p>
      <p dir="auto">{sentence.reason ?? STANDINGS[sentence.awaitsCheck ? 'awaiting' : sentence.verdict].meaning}</p>
      {workingsOf(sentence).map((working, index) => (
        <p key={index}>Recomputed by code: {working}</p>
      ))}
    </div>
  )
}

export function RetractedLabel({ retraction }: { retraction: Retraction }): ReactElement {
  return (
    <span className={citationButtonStyles.retracted}>
      <Ban aria-hidden />
      {describeRetraction(retraction)}
    </span>
  )
}

interface VerdictSummaryProps {
  sentences: Sentence[]
  onPick: (standing: Standing) => void
}

export function VerdictSummary({ sentences, onPick }: VerdictSummaryProps): ReactElement {
  return (
    <ul className={reportViewStyles.verdicts} aria-label="Sentences by verdict">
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
