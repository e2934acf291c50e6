import { type ReactElement, use } from 'react'
import type { Citation, Sentence } from '@shared/report'
import { siteNameOf } from '../source/site-name'
import { useSource } from '../source/source-store'
import { Tooltip } from '../ui/tooltip'
import styles from './citation-button.module.css'
import { ReportContext } from './report-context'
import { VerdictNote } from './verdict-note'

export function placeOf({ source, name, page, isSnippet }: Citation): string {
  return [siteNameOf(source) ?? name, page !== null && `page ${page}`, isSnippet && 'snippet']
    .filter(Boolean)
    .join(', ')
}

interface CitationButtonProps {
  citation: Citation
  /** Words beside the number, which open the source too. */
  label?: string
  /** The sentence that it follows, whose verdict it shows on hover and focus. */
  sentence?: Sentence
}

export function CitationButton({ citation, label, sentence }: CitationButtonProps): ReactElement {
  const { draftId, open } = use(ReportContext)
  const isOpen = useSource(
    ({ selection }) => selection?.draftId === draftId && selection.citation.number === citation.number,
  )
  const button = (
    <button
      type="button"
      className={styles.citation}
      aria-label={`Citation ${citation.number}: ${placeOf(citation)}`}
      aria-current={isOpen}
      onClick={(event) => open(citation, event.currentTarget)}
    >
      <span className={styles.number}>{citation.number}</span>
      {label !== undefined && <span className={styles.label}>{label}</span>}
    </button>
  )
  if (label !== undefined && sentence === undefined) return button
  const about = (
    <>
      {label === undefined && <p>{placeOf(citation)}</p>}
      {sentence && <VerdictNote sentence={sentence} />}
    </>
  )
  return <Tooltip content={about}>{button}</Tooltip>
}
