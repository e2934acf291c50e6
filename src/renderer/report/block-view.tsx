import type { ReactElement } from 'react'
import type { Block, Sentence } from '@shared/report'
import { textOf } from '@shared/report-reading'
import { CitationButton, placeOf } from './citation-button'
import styles from './prose.module.css'
import { Sentences, useCitations } from './sentences'

export function BlockView({ block }: { block: Block }): ReactElement {
  switch (block.type) {
    case 'heading': {
      // The report's title is already a level below the thread's.
      const Heading = block.level === 2 ? 'h3' : 'h4'
      return <Heading dir="auto">{block.text}</Heading>
    }
    case 'paragraph':
      return (
        <p dir="auto">
          <Sentences sentences={block.sentences} />
        </p>
      )
    case 'quote':
      return <Quotation sentences={block.sentences} context={block.context} />
    case 'list': {
      const List = block.ordered ? 'ol' : 'ul'
      return (
        <List dir="auto">
          {block.items.map((item, index) => (
            <li key={index}>
              <Sentences sentences={item} />
            </li>
          ))}
        </List>
      )
    }
    case 'table':
      return <Table header={block.header} rows={block.rows} />
    case 'code':
      return <pre>{block.text}</pre>
  }
}

/** A source's own words get their source beneath. Anything else that a writer set off keeps its marks in the text. */
function Quotation({ sentences, context }: { sentences: Sentence[]; context: string | null }): ReactElement {
  const verbatim = sentences.every((sentence) => sentence.verdict === 'quoted')
  const citations = useCitations([...new Set(sentences.flatMap((sentence) => sentence.citations))])
  const texts = sentences.map(textOf)
  const isTable = verbatim && texts.every((text) => text.includes(' | '))

  return (
    <figure className={styles.quotation}>
      {context !== null && (
        <p className={styles.context} dir="auto">
          {context}
        </p>
      )}
      <blockquote dir="auto" data-table={isTable}>
        {verbatim ? texts.join(isTable ? '\n' : ' ') : <Sentences sentences={sentences} />}
      </blockquote>
      {verbatim && (
        <figcaption>
          {citations.map((citation) => (
            <CitationButton key={citation.number} citation={citation} label={placeOf(citation)} />
          ))}
        </figcaption>
      )}
    </figure>
  )
}

function Table({ header, rows }: { header: string[]; rows: Sentence[][][] }): ReactElement {
  return (
    <div className={styles.table}>
      <table>
        <thead>
          <tr>
            {header.map((text, column) => (
              <th key={column}>{text}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column} dir="auto">
                  <Sentences sentences={cell} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
