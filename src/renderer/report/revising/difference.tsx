import { diffArrays } from 'diff'
import { useLayoutEffect, useMemo, useRef, type ReactElement, type RefObject } from 'react'
import type { Proposal } from '@shared/contract/revising'
import { citedIn } from '@shared/report/editing'
import { sentencesOf, STANDINGS, tallyOf } from '@shared/report/reading'
import type { Block, Citation } from '@shared/report/schema'
import { Notice } from '../../ui/notice'
import { Blocks } from '../body/blocks'
import { CitationButton, placeOf } from '../citations/citation-button'
import { ReportContext, useCitationOpener } from '../citations/context'
import { CitedWords } from '../citations/cited-words'
import { EvidenceCard } from '../citations/evidence-card'
import { highlight } from '../places'
import styles from './change-panel.module.css'

const LONGEST_QUOTE = 160

/** A passage beside what is proposed for it, both drawn as the report is, with the words that differ marked. */
export function Difference({ id, proposal }: { id: string; proposal: Proposal }): ReactElement {
  const { before, after, citations, remark, notes } = proposal
  const [old, fresh] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)]
  const opener = useCitationOpener(id, citations, fresh)
  useLayoutEffect(
    () => (old.current && fresh.current ? markWords(old.current, fresh.current) : undefined),
    [old, fresh],
  )

  const cited = new Set(citedIn(before))
  const added = citedIn(after ?? []).flatMap((number) => (cited.has(number) ? [] : (citations[number - 1] ?? [])))
  const hasTable = [...before, ...(after ?? [])].some(({ type }) => type === 'table')
  return (
    <ReportContext value={opener}>
      <div className={styles.difference} role="group" aria-label="Difference" tabIndex={0}>
        {notes.map((note, index) => (
          <Notice key={index} tone="warning">
            {note}
          </Notice>
        ))}
        {remark !== null && <Notice tone="info">The model says: {remark}</Notice>}
        {after && (
          <div className={styles.sides} data-stacked={hasTable}>
            <Side name="Now" text={old} blocks={before} citations={citations} />
            <Side name="Proposed" text={fresh} blocks={after} citations={citations} />
          </div>
        )}
        {added.length > 0 && (
          <ul className={styles.evidence} aria-label="New evidence">
            {added.map((citation) => (
              <li key={citation.number}>
                <CitationButton citation={citation} label={placeOf(citation)} />{' '}
                <CitedWords citation={citation} most={LONGEST_QUOTE} />
              </li>
            ))}
          </ul>
        )}
      </div>
    </ReportContext>
  )
}

interface SideProps {
  name: string
  text: RefObject<HTMLDivElement | null>
  blocks: Block[]
  citations: Citation[]
}

function Side({ name, text, blocks, citations }: SideProps): ReactElement {
  const sentences = useMemo(() => sentencesOf(blocks), [blocks])
  const tally = tallyOf(sentences).map(({ standing, count }) => `${count} ${STANDINGS[standing].label}`)
  return (
    <div role="group" aria-label={name}>
      <p className={styles.name}>
        <strong>{name}</strong> {tally.join(' · ')}
      </p>
      <div ref={text}>
        <Blocks blocks={blocks} citations={citations} marked={null} />
        <EvidenceCard text={text} sentences={sentences} citations={citations} />
      </div>
    </div>
  )
}

/** Highlights the words that only one of the two has, until the returned function is called. */
function markWords(old: Element, fresh: Element): () => void {
  const changes = diffArrays(wordsIn(old), wordsIn(fresh), { comparator: (a, b) => a.word === b.word })
  const undo = (['removed', 'added'] as const).map((side) =>
    highlight(
      side,
      changes.flatMap((change) => (change[side] ? rangesOf(change.value) : [])),
    ),
  )
  return () => undo.forEach((clear) => clear())
}

/** The spaces between neighbouring words are marked with them. */
function rangesOf(words: ReturnType<typeof wordsIn>): Range[] {
  return [...Map.groupBy(words, ({ node }) => node)].map(([node, own]) => {
    const range = new Range()
    range.setStart(node, own[0]?.start ?? 0)
    range.setEnd(node, own.at(-1)?.end ?? 0)
    return range
  })
}

function wordsIn(root: Element): { word: string; node: Node; start: number; end: number }[] {
  const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
  const words: ReturnType<typeof wordsIn> = []
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.closest('button, small')) continue
    for (const { segment: word, index: start } of segmenter.segment(node.textContent ?? ''))
      if (word.trim() !== '') words.push({ word, node, start, end: start + word.length })
  }
  return words
}
