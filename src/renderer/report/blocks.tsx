import { memo, type ReactElement } from 'react'
import type { Block, Citation, Draft } from '@shared/report'
import { sentencesOf } from '@shared/report-reading'
import { BlockView } from './block-view'
import styles from './prose.module.css'
import { CitedContext } from './report-context'

export const Blocks = memo(function Blocks({ blocks, citations }: Omit<Draft, 'title'>): ReactElement {
  return (
    <div className={styles.prose}>
      {blocks.map((block, index) => {
        const numbers = new Set(sentencesOf([block]).flatMap((sentence) => sentence.citations))
        const cited = [...numbers].flatMap((number) => citations[number - 1] ?? [])
        return <CitedBlock key={index} block={block} cited={cited} />
      })}
    </div>
  )
})

/** A streaming draft arrives whole each time, as new objects, so only their contents tell which block changed. */
const CitedBlock = memo(
  function CitedBlock({ block, cited }: { block: Block; cited: Citation[] }): ReactElement {
    return (
      <CitedContext value={cited}>
        <BlockView block={block} />
      </CitedContext>
    )
  },
  (before, after) => JSON.stringify(before) === JSON.stringify(after),
)
