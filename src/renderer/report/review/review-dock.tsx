import { Check, ChevronDown, ChevronUp, CircleCheck, Pencil, Trash2, Undo2, X } from 'lucide-react'
import { useEffect, useId, useLayoutEffect, useRef, type MouseEvent, type ReactElement, type RefObject } from 'react'
import { isOpenDoubt, textOf } from '@shared/report/reading'
import type { Citation, Draft, Sentence } from '@shared/report/schema'
import { openSource } from '../../source/source-store'
import { Button, IconButton, LinkButton } from '../../ui/button'
import { onPlainKey } from '../../ui/keys'
import { ErrorNotice } from '../../ui/notice'
import { CitationButton, placeOf } from '../citations/citation-button'
import { CitedWords } from '../citations/cited-words'
import { VerdictNote } from '../citations/labels'
import { bringIntoView, focusInText, sentenceElement } from '../places'
import styles from './review-dock.module.css'
import type { Review } from './use-review'
import { currentOf, describePlace, stepped, type Walk } from './walk'

interface ReviewDockProps {
  draft: Draft
  sentences: Sentence[]
  text: RefObject<HTMLElement | null>
  walk: Walk
  /** Null closes the dock. */
  onWalk: (walk: Walk | null) => void
  /** Null where the text cannot be changed: a draft, or an earlier version. */
  review: Review | null
  /** Opens the editor at a sentence. Without it, as in an audit or an answer, a doubt can only be accepted. */
  onEdit?: (sentence: number) => void
}

/** Stays at the foot of the column while the user goes from sentence to sentence, so its buttons never move. */
export function ReviewDock({ draft, sentences, text, walk, onWalk, review, onEdit }: ReviewDockProps): ReactElement {
  const dock = useRef<HTMLElement>(null)
  const index = currentOf(walk, sentences)
  const sentence = sentences[index ?? -1]

  useLayoutEffect(() => {
    const element = sentenceElement(text.current, index ?? -1)
    if (element) bringIntoView(element)
  }, [text, index, sentence, walk])

  // The button that was pressed may be gone with the sentence that it was for.
  useEffect(() => {
    if (document.activeElement === document.body) dock.current?.focus({ preventScroll: true })
  }, [sentence])
  useEffect(() => {
    if (!dock.current?.contains(document.activeElement)) dock.current?.focus({ preventScroll: true })
  }, [walk])

  function go(next: Walk): void {
    if (review?.busy) return
    review?.clearError()
    onWalk(next)
  }

  function close(): void {
    const element = sentenceElement(text.current, index ?? walk.from)
    if (element) focusInText(element)
    review?.clearError()
    onWalk(null)
  }

  function decide(decision: 'accept' | 'remove'): void {
    if (index === null || !review || review.busy) return
    onWalk({ among: walk.among, from: index, isHeld: false })
    review.decide(index, decision)
  }

  const isQuoted = draft.blocks.some(
    (block) => block.type === 'quote' && block.sentences.some((one) => one === sentence),
  )
  const isEditable = review !== null && index !== null && sentence !== undefined
  const previous = (): void => go(stepped(walk, sentences, -1))
  const next = (): void => go(stepped(walk, sentences, 1))
  const accept = isEditable && isOpenDoubt(sentence) && (() => decide('accept'))
  const edit = isEditable && onEdit !== undefined && !isQuoted && (() => onEdit(index))
  const remove = isEditable && onEdit !== undefined && (() => decide('remove'))
  const undo = review?.latest != null && (() => review.undo((from) => onWalk({ ...walk, from, isHeld: true })))
  const onKey = onPlainKey({ j: next, k: previous, a: accept, e: edit, r: remove, u: undo, Escape: close })

  return (
    <section
      ref={dock}
      className={styles.dock}
      aria-label="Review"
      data-dock
      tabIndex={-1}
      // By the second half of a double click, or a held key's repeat, the next sentence is under review.
      onKeyDown={(event) => (!event.repeat || /^[jk]$/i.test(event.key)) && onKey(event)}
    >
      <header>
        <output aria-label="Place">
          {describePlace(walk, sentences)}
          {sentence && <span className={styles.spoken}>: {textOf(sentence)}</span>}
        </output>
        {undo && (
          <>
            <span className={styles.latest} dir="auto">
              {review.latest}
            </span>
            <Button variant="quiet" icon={Undo2} aria-keyshortcuts="U" onClick={({ detail }) => detail < 2 && undo()}>
              Undo
            </Button>
          </>
        )}
        <IconButton icon={X} label="Close the review" onClick={close} />
      </header>
      {sentence ? (
        <Evidence sentence={sentence} citations={draft.citations} />
      ) : (
        <p className={styles.done}>
          <CircleCheck />
          {walk.among === 'doubts' ? 'Every doubt has been dealt with.' : 'No such sentence is left.'}
        </p>
      )}
      <ErrorNotice message={review?.error ?? null} />
      {sentence && (
        <footer>
          <Choice label="Accept" shortcut="A" icon={Check} onClick={accept} />
          <Choice label="Edit" shortcut="E" icon={Pencil} onClick={edit} />
          <Choice label="Remove" shortcut="R" icon={Trash2} onClick={remove} />
          <span className={styles.steps}>
            <IconButton icon={ChevronUp} label="Previous sentence" shortcut="K" onClick={previous} />
            <IconButton icon={ChevronDown} label="Next sentence" shortcut="J" onClick={next} />
          </span>
        </footer>
      )}
    </section>
  )
}

interface ChoiceProps {
  label: string
  shortcut: string
  icon: typeof Check
  onClick: (() => void) | false
}

function Choice({ label, shortcut, icon, onClick }: ChoiceProps): ReactElement | false {
  return (
    onClick && (
      <Button icon={icon} aria-keyshortcuts={shortcut} onClick={({ detail }) => detail < 2 && onClick()}>
        {label}
        <kbd aria-hidden>{shortcut}</kbd>
      </Button>
    )
  )
}

/** What the user needs to judge a sentence: its verdict, and each passage that it cites. */
function Evidence({ sentence, citations }: { sentence: Sentence; citations: Citation[] }): ReactElement {
  const cited = sentence.citations.flatMap((number) => citations[number - 1] ?? [])
  return (
    <div className={styles.evidence}>
      {sentence.verdict === null ? (
        <p>These words claim nothing, so they have no verdict.</p>
      ) : (
        <VerdictNote sentence={sentence} />
      )}
      {sentence.calculation && <Inputs inputs={sentence.calculation.inputs} cited={cited} />}
      {cited.map((citation) => (
        <figure key={citation.number}>
          <CitedWords citation={citation} />
          <figcaption>
            <CitationButton citation={citation} label={placeOf(citation)} />
          </figcaption>
        </figure>
      ))}
    </div>
  )
}

interface InputsProps {
  inputs: NonNullable<Sentence['calculation']>['inputs']
  cited: Citation[]
}

/** What a figure was recomputed from. Each input that is in a cited passage opens its own cell or number. */
function Inputs({ inputs, cited }: InputsProps): ReactElement {
  const listId = useId()
  const located = inputs.map(({ text, line, offset = 0 }) => {
    const citation = line ? cited.find(({ quote }) => quote.includes(line)) : undefined
    if (!line || !citation) return null
    const start = citation.start + citation.quote.indexOf(line) + offset
    return { ...citation, start, end: start + text.length }
  })
  const excerpts = located.filter((excerpt) => excerpt !== null)
  return (
    <ul className={styles.inputs} aria-label="Inputs">
      {inputs.map(({ text, place }, index) => {
        const excerpt = located[index]
        const open = ({ currentTarget }: MouseEvent<HTMLElement>): void =>
          openSource(
            { listId, noun: 'Input', excerpts, index: excerpts.findIndex((one) => one === excerpt) },
            currentTarget,
          )
        return (
          <li key={index}>
            {excerpt ? <LinkButton onClick={open}>{text}</LinkButton> : <span>{text}</span>}
            <span dir="auto">{place}</span>
          </li>
        )
      })}
    </ul>
  )
}
