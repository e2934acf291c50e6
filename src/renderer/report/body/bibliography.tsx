import { memo, type ReactElement } from 'react'
import { bibliographyOf, locatorOf, type BibliographyEntry } from '@shared/report/reading'
import type { Citation } from '@shared/report/schema'
import { CitationButton, siteNameOf } from '../citations/citation-button'
import { RetractedLabel } from '../citations/labels'
import styles from './appendix.module.css'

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
