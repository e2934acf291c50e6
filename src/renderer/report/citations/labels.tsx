import { Check, CircleDashed, TriangleAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { describeVerdict, isOpenDoubt, judgeOf, standingOf, VERDICTS } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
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
      <p dir="auto">{sentence.reason ?? VERDICTS[sentence.verdict].meaning}</p>
      {sentence.calculations?.map((calculation, index) => (
        <p key={index}>Recomputed by code: {calculation}</p>
      ))}
    </div>
  )
}
