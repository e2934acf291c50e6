import { Fragment, type ReactElement } from 'react'
import styles from './drafts.module.css'
import type { Version } from './versions'

/** A bar for each critiqued draft, out of 10, crossed by the score at which a draft is accepted. */
export function ScoreChart({
  versions,
  shown,
  bar,
}: {
  versions: Version[]
  shown: number
  bar: number
}): ReactElement | null {
  const scores = versions.flatMap(({ number, critique }) => (critique ? { number, score: critique.score } : []))
  if (scores.length === 0) return null

  const told = scores.map(({ number, score }) => `draft ${number}, ${score}`).join('; ')
  const atBar = { left: `${bar * 10}%` }
  return (
    <div className={styles.chart} role="img" aria-label={`Scores out of 10: ${told}. The bar is ${bar}.`}>
      {scores.map(({ number, score }) => (
        <Fragment key={number}>
          <span>Draft {number}</span>
          <span className={styles.track} data-shown={number === shown}>
            <span className={styles.fill} style={{ width: `${score * 10}%` }} />
            <span className={styles.bar} style={atBar} />
          </span>
          <strong>{score}</strong>
        </Fragment>
      ))}
      <span className={styles.axis}>
        <span style={atBar}>bar {bar}</span>
      </span>
    </div>
  )
}
