import { type ReactElement, use } from 'react'
import type { Citation, Sentence } from '@shared/report'
import { locatorOf } from '@shared/report-reading'
import { siteNameOf } from '../source/site-name'
import { useIsShown } from '../source/source-store'
import { Tooltip } from '../ui/tooltip'
import styles from './citation-button.module.css'
import { ReportContext } from './report-context'
import { VerdictNote } from './verdict-note'

export function placeOf(citation: Citation): string {
  const { source, name, isSnippet } = citation
  return [siteNameOf(source) ?? name, locatorOf(citation), isSnippet && 'snippet'].filter(Boolean).join(', ')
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
  const isOpen = useIsShown(draftId, citation.number - 1)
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
