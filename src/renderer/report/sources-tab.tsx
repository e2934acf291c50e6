import { CircleAlert, CircleMinus, Eye, Quote, type LucideIcon } from 'lucide-react'
import { useId, useMemo, useRef, useState, type KeyboardEvent, type ReactElement } from 'react'
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso'
import { countOf } from '@shared/format/words'
import { isAddress, isToolResult, remarkOn, summariseCoverage } from '@shared/report/reading'
import type { Citation, Coverage, Report } from '@shared/report/schema'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { withWords } from '../find/matches'
import { openSource, type Excerpt } from '../source/source-store'
import { SearchBox } from '../ui/field'
import { rowAfterKey } from '../ui/keys'
import { ErrorNotice } from '../ui/notice'
import { Empty } from '../ui/placeholder'
import { Segments } from '../ui/segments'
import styles from './sources.module.css'

/** Every file and page of the run, and what became of it. */
export function SourcesTab({ report }: { report: Report }): ReactElement {
  const entries = useMemo(() => entriesOf(report), [report])
  const [state, setState] = useState('all')
  const [typed, setTyped] = useState('')
  const states = STATES.filter((one) => entries.some((entry) => entry.state === one))
  const inState = entries.filter((entry) => state === 'all' || entry.state === state)
  const shown = withWords(inState, typed, ({ name, citations }) => `${name} ${citations[0]?.title ?? ''}`)

  return (
    <section className={styles.sources} aria-label="Coverage">
      <div className={styles.filters}>
        <Segments
          label="Show"
          options={[['all', 'All'], ...states.map((one): [string, string] => [one, LOOKS[one].label])]}
          value={state}
          onChange={setState}
        />
        <SearchBox
          aria-label="Filter by name"
          placeholder="Filter by name"
          spellCheck={false}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </div>
      <output>{summariseCoverage(shown)}</output>
      {shown.length > 0 && <EntryList key={`${state} ${typed}`} entries={shown} />}
      {shown.length === 0 && entries.length > 0 && <Empty>No source has that name.</Empty>}
    </section>
  )
}

const LOOKS: Record<Coverage['state'], { label: string; icon: LucideIcon }> = {
  cited: { label: 'Cited', icon: Quote },
  unreadable: { label: 'Unreadable', icon: CircleAlert },
  skipped: { label: 'Skipped', icon: CircleMinus },
  read: { label: 'Read', icon: Eye },
}

/** One stop for Tab, however many thousands it holds: the arrow keys move within it. */
function EntryList({ entries }: { entries: Entry[] }): ReactElement {
  const id = useId()
  const list = useRef<VirtuosoHandle>(null)
  const [active, setActive] = useState(0)
  const { attempt, error } = useAction()
  const count = entries.length

  function open(index: number): void {
    const entry = entries[index]
    setActive(index)
    if (entry) attempt(() => openEntry(entry, document.getElementById(id)))
  }

  function onKeyDown(event: KeyboardEvent): void {
    const index = rowAfterKey(event.key, active, count)
    if (index === undefined && event.key !== 'Enter') return
    event.preventDefault()
    if (index === undefined) return open(active)
    setActive(index)
    list.current?.scrollIntoView({ index })
  }

  return (
    <>
      <ErrorNotice message={error} />
      <Virtuoso
        ref={list}
        id={id}
        className={styles.list}
        role="listbox"
        aria-label="Sources"
        aria-activedescendant={`${id}${active}`}
        data={entries}
        increaseViewportBy={300}
        onKeyDown={onKeyDown}
        itemContent={(index, entry) => (
          <div
            id={`${id}${index}`}
            className={styles.entry}
            role="option"
            aria-selected={index === active}
            aria-posinset={index + 1}
            aria-setsize={count}
            onClick={() => open(index)}
          >
            <EntryView entry={entry} />
          </div>
        )}
      />
    </>
  )
}

function EntryView({ entry }: { entry: Entry }): ReactElement {
  const { state, source, name, citations } = entry
  const { label, icon: Icon } = LOOKS[state]
  const title = citations[0]?.title
  const passages = citations.length > 0 && countOf(citations.length, 'passage')
  const about = [title !== name && title, passages, remarkOn(entry)].filter(Boolean).join(' · ')
  return (
    <>
      <span className={styles.state} data-state={state}>
        <Icon />
        {label}
      </span>
      <div>
        <span title={source}>{name}</span>
        {about !== '' && <p>{about}</p>}
      </div>
      <span className={styles.opening}>{describeOpening(entry)}</span>
    </>
  )
}

/** What went unread is listed before what was read to no effect, since the reader may need to act on it. */
const STATES = ['cited', 'unreadable', 'skipped', 'read'] as const

interface Entry extends Coverage {
  citations: Citation[]
}

function entriesOf({ coverage, citations }: Report): Entry[] {
  const bySource = Map.groupBy(citations, ({ source }) => source)
  return coverage
    .map((entry) => ({ ...entry, citations: bySource.get(entry.source) ?? [] }))
    .toSorted((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state) || b.citations.length - a.citations.length)
}

function describeOpening({ citations, snapshotId, source }: Entry): string {
  if (citations.length > 0 || snapshotId !== undefined) return 'Open'
  if (isToolResult(source)) return ''
  return isAddress(source) ? 'Open in browser' : 'Show in folder'
}

/** Its cited passages, or else its saved copy, or else the original. */
async function openEntry(entry: Entry, opener: HTMLElement | null): Promise<void> {
  const { source, name, snapshotId, citations } = entry
  if (citations.length > 0)
    return openSource({ listId: source, noun: 'Passage', excerpts: citations, index: 0 }, opener)
  if (snapshotId === undefined && isToolResult(source)) return
  if (snapshotId === undefined)
    return isAddress(source) ? call('openLink', { url: source }) : call('revealFile', { path: source })

  const unknown = { page: null, locator: null, authors: [], published: null, doi: null, citationKey: null }
  const whole: Excerpt = { ...unknown, snapshotId, source, name, title: name, start: 0, end: 0, isSnippet: false }
  openSource({ listId: source, noun: null, excerpts: [whole], index: 0 }, opener)
}
