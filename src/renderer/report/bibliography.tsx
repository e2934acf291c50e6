import type { ReactElement } from 'react'
import type { Citation } from '@shared/report'
import { type BibliographyEntry, bibliographyOf, locatorOf } from '@shared/report-reading'
import { siteNameOf } from '../source/site-name'
import styles from './appendix.module.css'
import { CitationButton } from './citation-button'

export function Bibliography({ citations }: { citations: Citation[] }): ReactElement {
  return (
    <section className={styles.appendix} aria-label="Sources">
      <h3>Sources</h3>
      <ul>
        {bibliographyOf(citations).map((entry) => (
          <li key={entry.source} className={styles.source}>
            <div>
              <cite dir="auto">{entry.title}</cite>
              <p title={entry.source}>{describeOrigin(entry)}</p>
            </div>
            <div className={styles.passages}>
              {entry.citations.map((citation) => (
                <CitationButton key={citation.number} citation={citation} label={locatorOf(citation) ?? undefined} />
              ))}
            </div>
          </li>
        ))}
      </ul>
    </section>
  )
}

function describeOrigin({ source, name, title, details }: BibliographyEntry): string {
  return [siteNameOf(source) ?? (name !== title && name), details].filter(Boolean).join(' · ')
}
