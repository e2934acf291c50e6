import { Fragment, use, type ReactElement } from 'react'
import { contextBeside, textOf } from '@shared/report/reading'
import type { Block, QuotedTable, Sentence } from '@shared/report/schema'
import { shownTable } from '@shared/report/tables'
import { CitationButton, placeOf } from '../citations/citation-button'
import { BlockContext } from '../citations/context'
import styles from './prose.module.css'
import { ChangeMark, Sentences, useCitations } from './sentences'
import { looksOf } from './table'

/** A source's own words get their source beneath. Anything else that a writer set off keeps its marks in the text. */
export function Quotation({
  block: { sentences, context, table: quoted },
}: {
  block: Block & { type: 'quote' }
}): ReactElement {
  const { first, marked } = use(BlockContext)
  const verbatim = sentences.every((sentence) => sentence.verdict === 'quoted')
  const citations = useCitations([...new Set(sentences.flatMap((sentence) => sentence.citations))])
  const table = verbatim && quoted && quoted.columns.length > 1 ? quoted : null
  const caption = table && [table.caption, table.unit && `(${table.unit})`].filter(Boolean).join(' ')
  const heading = contextBeside(table ? caption || null : context, verbatim ? citations[0] : undefined)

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
        {table && <QuotedRows table={table} />}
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

/** Its cells stay as the source wrote them. */
export function QuotedRows({ table: { columns, rows } }: { table: QuotedTable }): ReactElement {
  const cellOf = (text: string): Sentence[] => [
    { spans: [{ text, style: 'plain' }], citations: [], verdict: null, reason: null, judge: null },
  ]
  const shown = shownTable({ header: columns, rows: rows.map((row) => row.map(cellOf)) })
  const [head = [], ...body] = looksOf(shown)
  return (
    <div className={styles.table} data-wide>
      <table>
        <thead>
          <tr>
            {shown.columns.map(({ label }, column) => (
              <th key={column} scope="col" dir="auto" {...head[column]}>
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {body.map((looks, row) => (
            <tr key={row}>
              {looks.map((look, column) => (
                <td key={column} dir="auto" {...look}>
                  {rows[row]?.[column]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
