import { useEffect, useId, useLayoutEffect, useRef, useState, type ReactElement, type RefObject } from 'react'
import type { Citation, Sentence } from '@shared/report/schema'
import { sentenceIndexAt } from '../places'
import { placeOf } from './citation-button'
import { CitedWords } from './cited-words'
import styles from './evidence-card.module.css'
import { RetractedLabel, VerdictNote } from './labels'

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
          <CitedWords citation={citation} most={MAX_QUOTE_LENGTH} />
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

const DELAYS_MS = { button: 250, words: 900, leaving: 150 }

/** The citation, flag or sentence within `root` on which the pointer rests or which has the focus. */
function useAttention(root: RefObject<HTMLElement | null>): HTMLElement | null {
  const [subject, setSubject] = useState<HTMLElement | null>(null)

  useEffect(() => {
    const listening = new AbortController()
    let timer: ReturnType<typeof setTimeout> | undefined
    let hovered: HTMLElement | null = null
    let isPressing = false

    function turnTo(next: HTMLElement | null, delayMs: number = 0): void {
      clearTimeout(timer)
      timer = setTimeout(() => setSubject(next), delayMs)
    }
    function on<Type extends keyof HTMLElementEventMap>(
      type: Type,
      act: (event: HTMLElementEventMap[Type]) => void,
    ): void {
      root.current?.addEventListener(type, act, listening)
    }

    // Text that scrolls under a still pointer is not being asked about, so only a move counts.
    on('pointermove', ({ target, buttons }) => {
      const card = target instanceof Element ? target.closest<HTMLElement>('[role=tooltip]') : null
      const next = card ?? (buttons === 0 ? subjectAt(target) : null)
      if (next === hovered) return
      hovered = next
      clearTimeout(timer)
      if (card) return
      timer = setTimeout(() => {
        setSubject(null)
        if (next) turnTo(next, (next.matches('button') ? DELAYS_MS.button : DELAYS_MS.words) - DELAYS_MS.leaving)
      }, DELAYS_MS.leaving)
    })
    on('pointerleave', () => turnTo((hovered = null), DELAYS_MS.leaving))
    on('pointerdown', ({ target }) => {
      isPressing = true
      if (subjectAt(target)) turnTo(null)
    })
    on('wheel', () => turnTo(null))
    on('focusin', ({ target }) => turnTo(isPressing ? null : subjectAt(target)))
    on('focusout', () => turnTo(null))
    window.addEventListener('pointerup', () => (isPressing = false), listening)
    window.addEventListener('keydown', ({ key }) => key === 'Escape' && turnTo(null), {
      signal: listening.signal,
      capture: true,
    })

    return () => {
      listening.abort()
      clearTimeout(timer)
    }
  }, [root])

  return subject
}

function subjectAt(target: EventTarget | null): HTMLElement | null {
  return target instanceof Element ? target.closest('[data-citation], [data-flag], span[data-sentence]') : null
}
