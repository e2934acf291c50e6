import type { ReactElement } from 'react'
import type { Citation, Sentence } from '@shared/report/schema'
import { CitationButton, placeOf } from '../citations/citation-button'
import { VerdictNote } from '../citations/labels'
import styles from './review-dock.module.css'

/** What the user needs to judge a sentence: its verdict, and each passage that it cites. */
export function Grounds({ sentence, citations }: { sentence: Sentence; citations: Citation[] }): ReactElement {
  const cited = sentence.citations.flatMap((number) => citations[number - 1] ?? [])
  return (
    <div className={styles.grounds}>
      {sentence.verdict === null ? (
        <p>These words claim nothing, so they have no verdict.</p>
      ) : (
        <VerdictNote sentence={sentence} />
      )}
      {cited.map((citation) => (
        <figure key={citation.number}>
          <q dir="auto">{citation.quote}</q>
          <figcaption>
            <CitationButton citation={citation} label={placeOf(citation)} />
          </figcaption>
        </figure>
      ))}
    </div>
  )
}
