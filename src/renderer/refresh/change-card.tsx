import { FileText } from 'lucide-react'
import { Fragment, type ReactElement } from 'react'
import type { Change, ComparedPassage } from '@shared/refresh/schema'
import { placeOf } from '../report/citations/citation-button'
import { openSource, useIsShown } from '../source/source-store'
import { ChangeLabel } from './change-label'
import styles from './changes.module.css'
import { differencesOf, type Stretch } from './differences'

const BETWEEN_PASSAGES = '\n'

export function ChangeCard({ id, change }: { id: string; change: Change }): ReactElement {
  const { kind, reason, was, now, before, after } = change
  const [old, fresh] = [wordsOf(before), wordsOf(after)]
  const isCompared = before.length > 0 && after.length > 0
  const sides = isCompared ? differencesOf(old, fresh) : { before: plain(old), after: plain(fresh) }
  // A quote is its own passage, and once is enough.
  const isQuote = was === null ? now === fresh : was === old
  const claims = was !== null && now !== null && was !== now ? differencesOf(was, now) : null
  const passages = [...before, ...after]

  return (
    <li className={styles.card}>
      <p className={styles.why}>
        <ChangeLabel mark={{ kind }} /> {reason}
      </p>
      {!isQuote && (
        <p className={styles.claim} dir="auto">
          {claims ? <Marked stretches={claims.after} as="ins" /> : (now ?? was)}
        </p>
      )}
      {!isQuote && claims && (
        <p className={styles.earlier} dir="auto">
          It read: <Marked stretches={claims.before} as="del" />
        </p>
      )}
      <div className={styles.sides}>
        {before.length > 0 && (
          <figure>
            <figcaption>{isCompared ? 'Before' : 'Saved copy'}</figcaption>
            <blockquote dir="auto">
              <Marked stretches={sides.before} as="del" />
            </blockquote>
            {before.map((_, index) => (
              <PassageButton key={index} id={id} passages={passages} index={index} copy="earlier" />
            ))}
          </figure>
        )}
        {after.length > 0 && (
          <figure>
            <figcaption>{isCompared ? 'Now' : 'Source'}</figcaption>
            <blockquote dir="auto">
              <Marked stretches={sides.after} as="ins" />
            </blockquote>
            {after.map((_, index) => (
              <PassageButton key={index} id={id} passages={passages} index={before.length + index} copy="new" />
            ))}
          </figure>
        )}
      </div>
    </li>
  )
}

function wordsOf(passages: ComparedPassage[]): string {
  return passages.map(({ quote }) => quote).join(BETWEEN_PASSAGES)
}

function plain(text: string): Stretch[] {
  return [{ text, differs: false }]
}

function Marked({ stretches, as: Mark }: { stretches: Stretch[]; as: 'ins' | 'del' }): ReactElement[] {
  return stretches.map(({ text, differs }, index) =>
    differs ? <Mark key={index}>{text}</Mark> : <Fragment key={index}>{text}</Fragment>,
  )
}

interface PassageButtonProps {
  id: string
  /** The old ones and the new, which the source pane steps through. */
  passages: ComparedPassage[]
  index: number
  copy: 'earlier' | 'new'
}

function PassageButton({ id, passages, index, copy }: PassageButtonProps): ReactElement {
  const isShown = useIsShown(id, index)
  const place = placeOf(passages[index]!)
  return (
    <button
      type="button"
      aria-label={`${place}: open the ${copy} copy`}
      aria-current={isShown}
      onClick={({ currentTarget }) =>
        openSource({ listId: id, noun: 'Passage', excerpts: passages, index }, currentTarget)
      }
    >
      <FileText aria-hidden />
      <span>{place}</span>
    </button>
  )
}
