import { memo, type ReactElement } from 'react'
import type { Citation } from '@shared/report'
import { type BibliographyEntry, bibliographyOf, locatorOf } from '@shared/report-reading'
import { siteNameOf } from '../source/site-name'
import styles from './appendix.module.css'
import { CitationButton } from './citation-button'
import { RetractedLabel } from './retracted-label'

/** A source that is cited more often lists only its numbers. */
const MAX_LABELLED = 6

export const Bibliography = memo(function Bibliography({ citations }: { citations: Citation[] }): ReactElement {
  return (
    <section className={styles.appendix} aria-label="References">
      <h3>References</h3>
      <ul>
        {bibliographyOf(citations).map((entry) => (
          <li key={entry.source} className={styles.source}>
            <div>
              <cite dir="auto">{entry.title}</cite>
              <p title={entry.source}>{describeOrigin(entry)}</p>
              {entry.citations[0]?.retracted && <RetractedLabel retraction={entry.citations[0].retracted} />}
            </div>
            <div className={styles.passages}>
              {entry.citations.map((citation) => (
                <CitationButton
                  key={citation.number}
                  citation={citation}
                  isBare
                  label={isBrief(entry) ? (locatorOf(citation) ?? undefined) : undefined}
                />
              ))}
            </div>
          </li>
        ))}
      </ul>
    </section>
  )
})

function isBrief({ citations }: BibliographyEntry): boolean {
  return citations.length <= MAX_LABELLED
}

function describeOrigin({ source, name, title, details }: BibliographyEntry): string {
  return [siteNameOf(source) ?? (name !== title && name), details].filter(Boolean).join(' · ')
}
