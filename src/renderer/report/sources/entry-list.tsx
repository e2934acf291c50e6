import { CircleAlert, CircleMinus, Eye, Quote, type LucideIcon } from 'lucide-react'
import { useId, useRef, useState, type KeyboardEvent, type ReactElement } from 'react'
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso'
import { countOf } from '@shared/format/words'
import type { Coverage } from '@shared/report/schema'
import { useAction } from '../../bridge/hooks'
import { rowAfterKey } from '../../ui/list-keys'
import { ErrorNotice } from '../../ui/notice'
import styles from '../sources.module.css'
import { describeOpening, openEntry, type Entry } from './entries'

export const LOOKS: Record<Coverage['state'], { label: string; icon: LucideIcon }> = {
  cited: { label: 'Cited', icon: Quote },
  unreadable: { label: 'Unreadable', icon: CircleAlert },
  skipped: { label: 'Skipped', icon: CircleMinus },
  read: { label: 'Read', icon: Eye },
}

/** One stop for Tab, however many thousands it holds: the arrow keys move within it. */
export function EntryList({ entries }: { entries: Entry[] }): ReactElement {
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
  const { state, source, name, reason, citations } = entry
  const { label, icon: Icon } = LOOKS[state]
  const title = citations[0]?.title
  const passages = citations.length > 0 && countOf(citations.length, 'passage')
  const about = [title !== name && title, passages, reason].filter(Boolean).join(' · ')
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
