import type { ReactElement } from 'react'
import type { Snippet } from '@shared/contract/threads'
import styles from './thread-row.module.css'

export function Highlighted({ snippet }: { snippet: Snippet }): ReactElement | null {
  if (snippet.length === 0) return null
  return (
    <span className={styles.snippet} dir="auto">
      {snippet.map(({ text, isMatch }, index) => (isMatch ? <mark key={index}>{text}</mark> : text))}
    </span>
  )
}
