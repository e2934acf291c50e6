import { diffArrays } from 'diff'
import { FileText } from 'lucide-react'
import { Fragment, useEffect, type ReactElement } from 'react'
import {
  byGravity,
  describeSourceState,
  summariseSources,
  type Change,
  type ComparedPassage,
  type Refresh,
} from '@shared/refresh/schema'
import { markChangesSeen } from '../conversation/places-store'
import { placeOf } from '../report/citations/citation-button'
import { openSource, useIsShown } from '../source/source-store'
import { Notice } from '../ui/notice'
import styles from './changes.module.css'
import { ChangeLabel } from './presentation'

interface ChangesProps {
  runId: string
  refresh: Refresh
  /** The report's, since this is the tab that it opens on. */
  notes: string[]
}

/** Claim by claim, what differs from the earlier version. Then what became of its sources. */
export function Changes({ runId, refresh, notes }: ChangesProps): ReactElement {
  const { changes, sources } = refresh
  useEffect(() => markChangesSeen(runId), [runId])
  return (
    <div className={styles.changes}>
      {notes.map((note, index) => (
        <Notice key={index} tone="warning">
          {note}
        </Notice>
      ))}
      {changes.length > 0 && (
        <ol aria-label="Changes">
          {byGravity(refresh).map((change, index) => (
            <ChangeCard key={index} id={`${runId} change ${index}`} change={change} />
          ))}
        </ol>
      )}
      <section className={styles.sources} aria-label="Sources rechecked">
        <h3>Sources rechecked</h3>
        <p>{summariseSources(refresh)}</p>
        <ul>
          {sources.map(({ source, name, state, reason }) => (
            <li key={source}>
              <span title={source}>{name}</span>
              <span data-state={state}>{describeSourceState(state)}</span>
              {reason !== null && <p>{reason}</p>}
            </li>
          ))}
        </ul>
      </section>
    </div>
  )
}

const BETWEEN_PASSAGES = '\n'

function ChangeCard({ id, change }: { id: string; change: Change }): ReactElement {
  const { kind, reason, was, now, before, after } = change
  const [old, fresh] = [wordsOf(before), wordsOf(after)]
  const isCompared = before.length > 0 && after.length > 0
  const sides = isCompared ? differencesOf(old, fresh) : { before: plain(old), after: plain(fresh) }
  // A quote is its own passage, and once is enough.
  const isQuote = was === null ? now === fresh : was === old
  const claims = was !== null && now !== null && was !== now ? differencesOf(was, now) : null
  const passages = [...before, ...after]

  function side(caption: string, name: 'before' | 'after'): ReactElement {
    const [mark, copy, first] =
      name === 'before' ? (['del', 'earlier', 0] as const) : (['ins', 'new', before.length] as const)
    return (
      <figure>
        <figcaption>{caption}</figcaption>
        <blockquote dir="auto">
          <Marked stretches={sides[name]} as={mark} />
        </blockquote>
        {change[name].map((_, index) => (
          <PassageButton key={index} id={id} passages={passages} index={first + index} copy={copy} />
        ))}
      </figure>
    )
  }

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
        {before.length > 0 && side(isCompared ? 'Before' : 'Saved copy', 'before')}
        {after.length > 0 && side(isCompared ? 'Now' : 'Source', 'after')}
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

/** A number stays whole, so that 1,250 is not shown as differing from 1,300 in only a part. */
const PIECE = /\p{Nd}+(?:[.,]\p{Nd}+)*|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}]+|\s+|[^]/gu

interface Stretch {
  text: string
  differs: boolean
}

/** Each text in stretches, of which those that the other text lacks are marked. */
export function differencesOf(before: string, after: string): Record<'before' | 'after', Stretch[]> {
  const parts = diffArrays(before.match(PIECE) ?? [], after.match(PIECE) ?? [])
  const sideWithout = (other: 'added' | 'removed'): Stretch[] =>
    joined(
      parts
        .filter((part) => !part[other])
        .map(({ value, added, removed }) => ({ text: value.join(''), differs: added || removed })),
    )
  return { before: sideWithout('added'), after: sideWithout('removed') }
}

/** A space that both texts share does not break a run of differing words. */
function joined(stretches: Stretch[]): Stretch[] {
  const all: Stretch[] = []
  for (const [index, { text, differs }] of stretches.entries()) {
    const last = all.at(-1)
    const isMarked = differs || (text.trim() === '' && last?.differs === true && stretches[index + 1]?.differs === true)
    if (last?.differs === isMarked) last.text += text
    else all.push({ text, differs: isMarked })
  }
  return all
}
