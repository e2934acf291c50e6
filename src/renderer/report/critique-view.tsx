import type { ReactElement } from 'react'
import { countOf } from '@shared/format/words'
import type { Critique } from '@shared/report/schema'
import { Disclosure } from '../ui/disclosure'
import styles from './drafts.module.css'

export function CritiqueView({ critique }: { critique: Critique }): ReactElement {
  const { score, strengths, improvements, unsupportedClaims, verdict } = critique
  const summary = [
    `Critique: ${score} out of 10`,
    improvements.length > 0 && countOf(improvements.length, 'improvement'),
    unsupportedClaims.length > 0 && countOf(unsupportedClaims.length, 'unsupported claim'),
  ]
  return (
    <Disclosure summary={summary.filter(Boolean).join(' · ')}>
      <div className={styles.critique}>
        <Points title="Strengths" points={strengths} />
        <Points title="Improvements" points={improvements} />
        <Points title="Unsupported claims" points={unsupportedClaims} />
        <p>
          The critic advised {verdict === 'accept' ? 'accepting' : 'revising'} this draft. Its score is a model’s
          opinion.
        </p>
      </div>
    </Disclosure>
  )
}

function Points({ title, points }: { title: string; points: string[] }): ReactElement | null {
  if (points.length === 0) return null
  return (
    <div>
      <h3>{title}</h3>
      <ul aria-label={title}>
        {points.map((point, index) => (
          <li key={index} dir="auto">
            {point}
          </li>
        ))}
      </ul>
    </div>
  )
}
