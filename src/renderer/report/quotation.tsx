import { Fragment, type ReactElement, use } from 'react'
import { cellTextsOf, tableHeadOf } from '@shared/cells'
import type { Sentence } from '@shared/report'
import { contextBeside, textOf } from '@shared/report-reading'
import { CitationButton, placeOf } from './citation-button'
import styles from './prose.module.css'
import { BlockContext } from './report-context'
import { ChangeMark, Sentences, useCitations } from './sentences'
import { Table } from './table'

interface QuotedTable {
  caption: string | null
  header: string[]
  rows: string[][]
}

/** A source's own words get their source beneath. Anything else that a writer set off keeps its marks in the text. */
export function Quotation({ sentences, context }: { sentences: Sentence[]; context: string | null }): ReactElement {
  const { first, marked } = use(BlockContext)
  const verbatim = sentences.every((sentence) => sentence.verdict === 'quoted')
  const citations = useCitations([...new Set(sentences.flatMap((sentence) => sentence.citations))])
  const text = sentences.map(textOf).join(' ')
  const table = verbatim ? tableOf(text, context) : null
  const heading = contextBeside(table ? table.caption : context, verbatim ? citations[0] : undefined)

  const renderVerbatim = (sentence: Sentence, index: number): ReactElement => (
    <Fragment key={index}>
      {index > 0 && ' '}
      <span data-marked={sentence === marked || undefined}>{textOf(sentence)}</span>
    </Fragment>
  )

  return (
    <figure
      className={styles.quotation}
      data-sentence={verbatim ? first : undefined}
      data-marked={(verbatim && marked !== null) || undefined}
    >
      {heading !== null && (
        <p className={styles.context} dir="auto">
          {heading}
        </p>
      )}
      <blockquote dir="auto">
        {table && <Table header={table.header} rows={table.rows} renderCell={(cell) => cell} />}
        {!table && (verbatim ? sentences.map(renderVerbatim) : <Sentences sentences={sentences} />)}
      </blockquote>
      {verbatim && (
        <figcaption>
          {citations.map((citation) => (
            <CitationButton key={citation.number} citation={citation} label={placeOf(citation)} />
          ))}
          {sentences[0] && <ChangeMark sentence={sentences[0]} />}
        </figcaption>
      )}
    </figure>
  )
}

/** Only where every row fits the header: a figure under the wrong heading would misquote the source. */
function tableOf(text: string, context: string | null): QuotedTable | null {
  const { caption, columns: header } = tableHeadOf(context ?? '')
  const rows = text.split(/\n+/).map(cellTextsOf)
  return header.length > 1 && rows.every((row) => row.length === header.length) ? { caption, header, rows } : null
}
