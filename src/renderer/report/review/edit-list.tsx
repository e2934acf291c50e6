import { Undo2 } from 'lucide-react'
import { useMemo, type ReactElement } from 'react'
import type { Review } from '@shared/contract/reading'
import { describeVerdict, sentencesOf, textOf } from '@shared/report/reading'
import type { Draft, Report, Sentence } from '@shared/report/schema'
import type { RunView } from '@shared/runs/view'
import { call } from '../../bridge/client'
import { useAction } from '../../bridge/hooks'
import { Button } from '../../ui/button'
import { ErrorNotice } from '../../ui/notice'
import styles from './edit-list.module.css'

interface EditListProps {
  report: Report
  edits: RunView['edits']
  editor: Editor
  /** Shows the report as that many edits left it. */
  onShow: (edits: number) => void
}

/** Each edit is a version of the report, latest first. */
export function EditList({ report, edits, editor, onShow }: EditListProps): ReactElement {
  const changes = useMemo(
    () => edits.map(({ before }, index) => changeBetween(before, edits[index + 1]?.before ?? report)),
    [edits, report],
  )
  const rows = changes.map((change, index) => (
    <li key={index}>
      <div>
        <strong>Version {index + 2}</strong>
        <span>{describe(change)}</span>
        {index === edits.length - 1 ? (
          <Button variant="quiet" icon={Undo2} onClick={() => editor.undo()}>
            Undo
          </Button>
        ) : (
          <Button variant="quiet" aria-label={`Read version ${index + 2}`} onClick={() => onShow(index + 1)}>
            Read
          </Button>
        )}
      </div>
      <Difference {...change} />
    </li>
  ))

  return (
    <>
      <ErrorNotice message={editor.error} />
      <ol className={styles.edits} aria-label="Versions">
        {rows.toReversed()}
        <li>
          <div>
            <strong>Version 1</strong>
            <span>As delivered</span>
            <Button variant="quiet" aria-label="Read version 1" onClick={() => onShow(0)}>
              Read
            </Button>
          </div>
        </li>
      </ol>
    </>
  )
}

function Difference({ before, after }: Change): ReactElement {
  const join = (sentences: Sentence[]): string => sentences.map(textOf).join(' ')
  const { head, removed, added, tail } = compareWords(join(before), join(after))
  return (
    <p dir="auto">
      {head}
      {removed !== '' && <del>{removed}</del>}
      {added !== '' && <ins>{added}</ins>}
      {tail}
    </p>
  )
}

function describe({ before, after }: Change): string {
  const verdictsOf = (sentences: Sentence[]): string =>
    [...new Set(sentences.map((sentence) => describeVerdict({ ...sentence, review: undefined }) ?? 'no claim'))].join(
      ', ',
    )
  if (before.length === 0) return after.length === 0 ? 'No change' : 'Rewritten'
  if (after.length === 0) return `Removed · was ${verdictsOf(before)}`
  if (after[0]?.review === 'accepted') return `Accepted · ${verdictsOf(after)}`
  return `Rewritten · was ${verdictsOf(before)}, now ${verdictsOf(after)}`
}

export interface Editor {
  busy: boolean
  error: string | null
  clearError: () => void
  /** What the latest edit did. */
  latest: string | null
  apply: (sentence: number, review: Review, onDone: () => void) => void
  /** Tells `onDone` which sentence is back. */
  undo: (onDone?: (sentence: number) => void) => void
}

export function useEditor(runId: string, { edits, report }: RunView): Editor {
  const { attempt, ...action } = useAction()
  const latest = edits.at(-1)
  return {
    ...action,
    latest: latest?.label ?? null,
    apply: (sentence, review, onDone) =>
      attempt(() => call('reviewSentence', { runId, edits: edits.length, sentence, review }).then(onDone)),
    undo(onDone) {
      if (!latest || !report) return
      attempt(() => call('undoEdit', { runId }).then(() => onDone?.(changeBetween(latest.before, report).at)))
    },
  }
}

interface Change {
  /** The index of the first sentence that differs. */
  at: number
  before: Sentence[]
  after: Sentence[]
}

/** What one edit did. Citations go by their passages, since an edit may renumber those of every later sentence. */
export function changeBetween(before: Draft, after: Draft): Change {
  const keysOf = ({ blocks, citations }: Draft): string[] =>
    sentencesOf(blocks).map((sentence) => {
      const cited = sentence.citations
        .map((number) => citations[number - 1]?.quote)
        .toSorted((a = '', b = '') => a.localeCompare(b))
      return JSON.stringify([textOf(sentence), sentence.verdict, sentence.review, cited])
    })
  const { head, tail } = sharedEnds(keysOf(before), keysOf(after))
  const middleOf = ({ blocks }: Draft): Sentence[] => sentencesOf(blocks).slice(head, tail === 0 ? undefined : -tail)
  return { at: head, before: middleOf(before), after: middleOf(after) }
}

/** Two texts as the words that they begin and end with, and those that differ between. */
export function compareWords(before: string, after: string): Record<'head' | 'removed' | 'added' | 'tail', string> {
  const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })
  const wordsOf = (text: string): string[] => [...segmenter.segment(text)].map(({ segment }) => segment)
  const [old, fresh] = [wordsOf(before), wordsOf(after)]
  const { head, tail } = sharedEnds(old, fresh)
  return {
    head: old.slice(0, head).join(''),
    removed: old.slice(head, old.length - tail).join(''),
    added: fresh.slice(head, fresh.length - tail).join(''),
    tail: old.slice(old.length - tail).join(''),
  }
}

function sharedEnds(one: string[], other: string[]): { head: number; tail: number } {
  const shorter = Math.min(one.length, other.length)
  let [head, tail] = [0, 0]
  while (head < shorter && one[head] === other[head]) head++
  while (head + tail < shorter && one.at(-1 - tail) === other.at(-1 - tail)) tail++
  return { head, tail }
}
