import { ArrowLeft, SearchX } from 'lucide-react'
import { useCallback, useMemo, type MouseEvent, type ReactElement, type ReactNode } from 'react'
import type { LibraryFile, LibraryHit } from '@shared/contract/library'
import { countOf } from '@shared/format/words'
import { locatorOf } from '@shared/report/reading'
import { call } from '../bridge/client'
import { useLoaded } from '../bridge/use-loaded'
import { openSource, useIsShown } from '../source/source-store'
import { Button } from '../ui/button'
import { Failure, Loading, Vacancy } from '../ui/placeholder'
import { reveal } from '../ui/reveal'
import { excerptOfHit } from './excerpts'
import styles from './hits.module.css'
import { fromFirstMatch, markWords, type Piece } from './words'

const MAX_HITS = 50
const LEAD_CHARACTERS = 110

interface HitsProps {
  folder: string
  search: { query: string }
  files: LibraryFile[]
  onBack: () => void
}

export function Hits({ folder, search, files, onBack }: HitsProps): ReactElement {
  const { query } = search
  const load = useCallback(() => call('searchLibrary', { folder, query, limit: MAX_HITS }), [folder, query])
  const found = useLoaded(load, search)
  if (found.state === 'loading') return <Loading label="Searching" />
  if (found.state === 'failed')
    return <Failure title="The search failed" message={found.message} onRetry={found.retry} />

  const { hits, notes } = found.value
  const listId = `${folder} ${query}`

  function open(index: number, { currentTarget }: MouseEvent<HTMLElement>): void {
    const byPath = new Map(files.map((file) => [file.path, file]))
    const excerpts = hits.map((hit) => excerptOfHit(hit, byPath.get(hit.source)))
    openSource({ listId, noun: 'Passage', excerpts, index }, currentTarget)
  }

  if (hits.length === 0) {
    const message = ['Try fewer words, or other ones.', ...notes].join(' ')
    return (
      <Vacancy icon={SearchX} title={`Nothing found for “${query}”`} message={message}>
        <Button onClick={onBack}>Back to the files</Button>
      </Vacancy>
    )
  }
  return (
    <>
      <header className={styles.summary}>
        <Button variant="quiet" icon={ArrowLeft} onClick={onBack}>
          Files
        </Button>
        <output>
          {hits.length === MAX_HITS ? `The best ${MAX_HITS} passages` : countOf(hits.length, 'passage')} for “{query}”.{' '}
          {notes.join(' ')}
        </output>
      </header>
      <ol className={styles.hits} aria-label="Passages found">
        {hits.map((hit, index) => (
          <Hit key={index} hit={hit} query={query} listId={listId} index={index} onOpen={open} />
        ))}
      </ol>
    </>
  )
}

interface HitProps {
  hit: LibraryHit
  query: string
  listId: string
  index: number
  onOpen: (index: number, event: MouseEvent<HTMLElement>) => void
}

function Hit({ hit, query, listId, index, onOpen }: HitProps): ReactElement {
  const { title, name, tableHead, text } = hit
  const isShown = useIsShown(listId, index)
  const pieces = useMemo(() => fromFirstMatch(markWords(text, query), LEAD_CHARACTERS), [text, query])
  return (
    <li ref={isShown ? reveal : undefined}>
      <button type="button" className={styles.hit} aria-current={isShown} onClick={(event) => onOpen(index, event)}>
        <span className={styles.origin}>
          <bdi>{title}</bdi>
          <span>{[name !== title && name, locatorOf(hit)].filter(Boolean).join(', ')}</span>
        </span>
        {tableHead !== null && (
          <span className={styles.head} dir="auto">
            {renderPieces(markWords(tableHead, query))}
          </span>
        )}
        <span className={styles.passage} dir="auto" data-rows={tableHead !== null}>
          {renderPieces(pieces)}
        </span>
      </button>
    </li>
  )
}

function renderPieces(pieces: Piece[]): ReactNode {
  return pieces.map((piece, place) => (piece.isMatch ? <mark key={place}>{piece.text}</mark> : piece.text))
}
