import { memo, type ReactElement } from 'react'
import { sentencesOf } from '@shared/report/reading'
import type { Block, Citation, Draft } from '@shared/report/schema'
import { BlockView } from '../block-view'
import { BlockContext } from '../citations/context'
import styles from './prose.module.css'

interface BlocksProps extends Omit<Draft, 'title'> {
  /** The index of the sentence under review. */
  marked: number | null
}

export const Blocks = memo(function Blocks({ blocks, citations, marked }: BlocksProps): ReactElement {
  const views: ReactElement[] = []
  let first = 0
  for (const block of blocks) {
    const sentences = sentencesOf([block])
    const numbers = new Set(sentences.flatMap((sentence) => sentence.citations))
    const cited = [...numbers].flatMap((number) => citations[number - 1] ?? [])
    const within = marked !== null && sentences[marked - first] ? marked - first : null
    views.push(<SetBlock key={views.length} block={block} cited={cited} first={first} marked={within} />)
    first += sentences.length
  }
  return <div className={styles.prose}>{views}</div>
})

interface SetBlockProps {
  block: Block
  cited: Citation[]
  first: number
  marked: number | null
}

/** A streaming draft arrives whole each time, as new objects, so only their contents tell which block changed. */
const SetBlock = memo(
  function SetBlock({ block, cited, first, marked }: SetBlockProps): ReactElement {
    const sentences = sentencesOf([block])
    return (
      <BlockContext value={{ cited, sentences, first, marked: sentences[marked ?? -1] ?? null }}>
        <BlockView block={block} />
      </BlockContext>
    )
  },
  (before, after) => JSON.stringify(before) === JSON.stringify(after),
)
