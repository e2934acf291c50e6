import type { ReactElement } from 'react'
import type { Sentence } from '@shared/report'
import { judgeOf, VERDICTS } from '@shared/report-reading'
import styles from './sentences.module.css'

/** A sentence's verdict, why, and whose it is: the contents of a tooltip. */
export function VerdictNote({ sentence }: { sentence: Sentence }): ReactElement | null {
  if (sentence.verdict === null) return null
  const { label, meaning } = VERDICTS[sentence.verdict]
  const judge = judgeOf(sentence)
  return (
    <div className={styles.note}>
      <p>
        <strong>{label}</strong>
        {judge !== null && ` · ${judge}`}
      </p>
      <p dir="auto">{sentence.reason ?? meaning}</p>
      {sentence.calculations?.map((calculation, index) => (
        <p key={index}>Recomputed by code: {calculation}</p>
      ))}
    </div>
  )
}
