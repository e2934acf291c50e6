import type { ReactElement } from 'react'
import type { Block } from '@shared/report/schema'
import styles from './body/prose.module.css'
import { Quotation } from './body/quotation'
import { Sentences } from './body/sentences'
import { ConfidenceLabel } from './confidence-label'
import { Maths } from './maths'
import { Table } from './table'

export function BlockView({ block }: { block: Block }): ReactElement {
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
              {block.confidence?.[index] && <ConfidenceLabel confidence={block.confidence[index]} />}
            </li>
          ))}
        </List>
      )
    }
    case 'table':
      return <Table header={block.header} rows={block.rows} renderCell={(cell) => <Sentences sentences={cell} />} />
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
