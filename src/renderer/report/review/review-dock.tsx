import { Check, ChevronDown, ChevronUp, CircleCheck, Pencil, Trash2, Undo2, X } from 'lucide-react'
import {
  useEffect,
  useId,
  useLayoutEffect,
  useRef,
  useState,
  type MouseEvent,
  type ReactElement,
  type RefObject,
} from 'react'
import type { Review } from '@shared/contract/reading'
import { isOpenDoubt, textOf } from '@shared/report/reading'
import type { Citation, Draft, Sentence } from '@shared/report/schema'
import { openSource } from '../../source/source-store'
import { Button, IconButton, LinkButton } from '../../ui/button'
import { onPlainKey } from '../../ui/keys'
import { ErrorNotice } from '../../ui/notice'
import { CitationButton, placeOf } from '../citations/citation-button'
import { CitedWords, VerdictNote } from '../citations/labels'
import { bringIntoView, focusInText, sentenceElement } from '../places'
import type { Editor } from './edit-list'
import styles from './review-dock.module.css'
import { RewriteForm } from './rewrite-form'
import { currentOf, describePlace, stepped, type Walk } from './walk'

interface ReviewDockProps {
  draft: Draft
  sentences: Sentence[]
  text: RefObject<HTMLElement | null>
  walk: Walk
  /** Null closes the dock. */
  onWalk: (walk: Walk | null) => void
  /** Null where the text cannot be changed: a draft, or an earlier version. */
  editor: Editor | null
  /** The words are an audited text's or an answer's: a doubt can be accepted, and nothing else. */
  keepsWords?: boolean
}

/** Stays at the foot of the column while the user goes from sentence to sentence, so its buttons never move. */
export function ReviewDock({
  draft,
  sentences,
  text,
  walk,
  onWalk,
  editor,
  keepsWords,
}: ReviewDockProps): ReactElement {
  const dock = useRef<HTMLElement>(null)
  const index = currentOf(walk, sentences)
  const sentence = sentences[index ?? -1]
  const [rewritten, setRewritten] = useState<Walk | null>(null)
  const isRewriting = rewritten === walk

  useLayoutEffect(() => {
    const element = sentenceElement(text.current, index ?? -1)
    if (element) bringIntoView(element)
  }, [text, index, sentence, walk, isRewriting])

  // The button that was pressed may be gone with the sentence that it was for.
  useEffect(() => {
    if (document.activeElement === document.body) dock.current?.focus({ preventScroll: true })
  }, [sentence, isRewriting])
  useEffect(() => {
    if (!dock.current?.contains(document.activeElement)) dock.current?.focus({ preventScroll: true })
  }, [walk])

  function go(next: Walk): void {
    if (editor?.busy) return
    editor?.clearError()
    onWalk(next)
  }

  function close(): void {
    const element = sentenceElement(text.current, index ?? walk.from)
    if (element) focusInText(element)
    editor?.clearError()
    onWalk(null)
  }

  function decide(review: Review): void {
    if (index === null || !editor || editor.busy) return
    // A rewritten sentence is held already, so that its new verdict is seen.
    if (review.kind !== 'rewrite') onWalk({ among: walk.among, from: index, isHeld: false })
    editor.apply(index, review, () => setRewritten(null))
  }

  function startRewriting(): void {
    const held = { among: walk.among, from: index ?? 0, isHeld: true }
    go(held)
    setRewritten(held)
  }

  const isQuoted = draft.blocks.some(
    (block) => block.type === 'quote' && block.sentences.some((one) => one === sentence),
  )
  const isEditable = editor !== null && sentence !== undefined && !isRewriting
  const previous = (): void => go(stepped(walk, sentences, -1))
  const next = (): void => go(stepped(walk, sentences, 1))
  const accept = isEditable && isOpenDoubt(sentence) && (() => decide({ kind: 'accept' }))
  const rewrite = isEditable && !keepsWords && !isQuoted && startRewriting
  const remove = isEditable && !keepsWords && (() => decide({ kind: 'remove' }))
  const undo =
    editor?.latest != null && !isRewriting && (() => editor.undo((from) => onWalk({ ...walk, from, isHeld: true })))

  return (
    <section
      ref={dock}
      className={styles.dock}
      aria-label="Review"
      data-dock
      tabIndex={-1}
      onKeyDown={onPlainKey({ j: next, k: previous, a: accept, e: rewrite, r: remove, u: undo, Escape: close })}
    >
      <header>
        <output aria-label="Place">
          {describePlace(walk, sentences)}
          {sentence && <span className={styles.spoken}>: {textOf(sentence)}</span>}
        </output>
        {undo && (
          <>
            <span className={styles.latest} dir="auto">
              {editor.latest}
            </span>
            <Button variant="quiet" icon={Undo2} aria-keyshortcuts="U" onClick={undo}>
              Undo
            </Button>
          </>
        )}
        <IconButton icon={X} label="Close the review" onClick={close} />
      </header>
      {sentence ? (
        <Grounds sentence={sentence} citations={draft.citations} />
      ) : (
        <p className={styles.done}>
          <CircleCheck />
          {walk.among === 'doubts' ? 'Every doubt has been dealt with.' : 'No such sentence is left.'}
        </p>
      )}
      <ErrorNotice message={editor?.error ?? null} />
      {sentence && isRewriting && (
        <RewriteForm
          sentence={sentence}
          busy={editor?.busy ?? false}
          onSave={(words) => decide({ kind: 'rewrite', text: words })}
          onCancel={() => go({ ...walk })}
        />
      )}
      {sentence && !isRewriting && (
        <footer>
          <Choice label="Accept" shortcut="A" icon={Check} onClick={accept} />
          <Choice label="Rewrite" shortcut="E" icon={Pencil} onClick={rewrite} />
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
      <Button icon={icon} aria-keyshortcuts={shortcut} onClick={onClick}>
        {label}
        <kbd aria-hidden>{shortcut}</kbd>
      </Button>
    )
  )
}

/** What the user needs to judge a sentence: its verdict, and each passage that it cites. */
function Grounds({ sentence, citations }: { sentence: Sentence; citations: Citation[] }): ReactElement {
  const cited = sentence.citations.flatMap((number) => citations[number - 1] ?? [])
  return (
    <div className={styles.grounds}>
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
