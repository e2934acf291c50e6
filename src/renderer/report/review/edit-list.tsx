import { Undo2 } from 'lucide-react'
import { useMemo, type ReactElement } from 'react'
import { describeVerdict, textOf } from '@shared/report/reading'
import type { Report, Sentence } from '@shared/report/schema'
import type { RunView } from '@shared/runs/view'
import { Button } from '../../ui/button'
import { ErrorNotice } from '../../ui/notice'
import { changeBetween, compareWords, type Change } from './changes'
import styles from './edit-list.module.css'
import type { Editor } from './use-editor'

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
