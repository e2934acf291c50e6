import { type ReactElement, use } from 'react'
import type { Citation } from '@shared/report'
import { openSource, useSource } from '../source/source-store'
import { Tooltip } from '../ui/tooltip'
import styles from './citation-button.module.css'
import { ReportContext } from './report-context'

export function placeOf({ name, page }: Citation): string {
  return page === null ? name : `${name}, page ${page}`
}

/** With a `label`, the words beside the number open the source too. */
export function CitationButton({ citation, label }: { citation: Citation; label?: string }): ReactElement {
  const { runId, citations } = use(ReportContext)
  const open = useSource(({ selection }) => selection?.runId === runId && selection.citation.number === citation.number)
  const button = (
    <button
      type="button"
      className={styles.citation}
      aria-label={`Citation ${citation.number}: ${placeOf(citation)}`}
      aria-current={open}
      onClick={(event) => openSource({ runId, citations, citation }, event.currentTarget)}
    >
      <span className={styles.number}>{citation.number}</span>
      {label !== undefined && <span className={styles.label}>{label}</span>}
    </button>
  )
  return label === undefined ? <Tooltip content={placeOf(citation)}>{button}</Tooltip> : button
}
