import { useId, useLayoutEffect, useRef, type ReactElement, type RefObject } from 'react'
import { shorten } from '@shared/format/words'
import type { Citation, Sentence } from '@shared/report/schema'
import { sentenceIndexAt } from '../places'
import { RetractedLabel } from '../retracted-label'
import { useAttention } from '../use-attention'
import { placeOf } from './citation-button'
import styles from './evidence-card.module.css'
import { VerdictNote } from './labels'

const MAX_QUOTE_LENGTH = 420

interface EvidenceCardProps {
  text: RefObject<HTMLElement | null>
  sentences: Sentence[]
  citations: Citation[]
}

/** The one card of a report, which shows the quote and the verdict behind whatever is hovered over or focused. */
export function EvidenceCard({ text, sentences, citations }: EvidenceCardProps): ReactElement | null {
  const id = useId()
  const card = useRef<HTMLDivElement>(null)
  const subject = useAttention(text)
  const citation = citations[Number(subject?.dataset['citation']) - 1]
  const sentence = sentences[sentenceIndexAt(subject) ?? -1]
  const isShown = Boolean(subject?.isConnected && (citation ?? sentence?.verdict))

  useLayoutEffect(() => {
    const popover = card.current
    if (!isShown || !subject || !popover) return undefined
    popover.showPopover({ source: subject })
    subject.setAttribute('aria-describedby', id)
    return () => {
      popover.hidePopover()
      subject.removeAttribute('aria-describedby')
    }
  }, [isShown, subject, id])

  return (
    <div ref={card} id={id} className={styles.card} role="tooltip" popover="manual">
      {isShown && citation && (
        <div className={styles.passage}>
          <q dir="auto">{shorten(citation.quote, MAX_QUOTE_LENGTH)}</q>
          <p dir="auto">
            <cite>{citation.title}</cite>
          </p>
          <p>{placeOf(citation)}</p>
          {citation.retracted && <RetractedLabel retraction={citation.retracted} />}
        </div>
      )}
      {isShown && sentence && <VerdictNote sentence={sentence} />}
    </div>
  )
}
