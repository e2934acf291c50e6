import { memo, type ReactElement } from 'react'
import { describeSourceCount, sentencesOf } from '@shared/report/reading'
import type { Block, Citation, Draft, SourceCount } from '@shared/report/schema'
import { BlockContext } from '../citations/context'
import styles from './prose.module.css'
import { Quotation } from './quotation'
import { Maths, Sentences } from './sentences'
import { Table } from './table'

function SourceCountLabel({ count }: { count: SourceCount | undefined }): ReactElement | null {
  const label = describeSourceCount(count)
  return label === null ? null : <p className={styles.sourceCount}>{label}</p>
}

function BlockView({ block }: { block: Block }): ReactElement {
  switch (block.type) {
    case 'heading': {
      // The report's title is already a level below the thread's.
      const Heading = block.level === 2 ? 'h3' : 'h4'
      return (
        <Heading dir="auto" data-heading>
          {block.text}
        </Heading>
      )
    }
    case 'paragraph':
      return (
        <p dir="auto">
          <Sentences sentences={block.sentences} />
        </p>
      )
    case 'quote':
      return <Quotation block={block} />
    case 'list': {
      const List = block.ordered ? 'ol' : 'ul'
      return (
        <List dir="auto">
          {block.items.map((item, index) => (
            <li key={index}>
              <Sentences sentences={item} />
              <SourceCountLabel count={block.confidence?.[index]} />
            </li>
          ))}
        </List>
      )
    }
    case 'table':
      return <Table block={block} />
    case 'code':
      return (
        <pre>
          <code>{block.text}</code>
        </pre>
      )
    case 'math':
      return (
        <div className={styles.formula} data-wide>
          <Maths tex={block.tex} isDisplayed />
        </div>
      )
  }
}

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
    views.push(<MemoisedBlock key={views.length} block={block} cited={cited} first={first} marked={within} />)
    first += sentences.length
  }
  return (
    <div className={styles.prose} data-prose>
      {views}
    </div>
  )
})

interface MemoisedBlockProps {
  block: Block
  cited: Citation[]
  first: number
  marked: number | null
}

/** A streaming draft arrives whole each time, as new objects, so only their contents tell which block changed. */
const MemoisedBlock = memo(
  function MemoisedBlock({ block, cited, first, marked }: MemoisedBlockProps): ReactElement {
    const sentences = sentencesOf([block])
    return (
      <BlockContext value={{ cited, sentences, first, marked: sentences[marked ?? -1] ?? null }}>
        <BlockView block={block} />
      </BlockContext>
    )
  },
  (before, after) => JSON.stringify(before) === JSON.stringify(after),
)
