import { Search } from 'lucide-react'
import { Dialog } from 'radix-ui'
import { Fragment, useEffect, useId, useState, type KeyboardEvent, type ReactElement } from 'react'
import { describeStatus, type Snippet } from '@shared/contract/threads'
import { offersNow } from '../commands/bind'
import { describeShortcut } from '../commands/shortcuts'
import { openListed } from '../threads/thread-actions'
import { Highlighted, useThreadSearch, type Listed } from '../threads/thread-search'
import { useThreads } from '../threads/threads-store'
import dialog from '../ui/dialog.module.css'
import { closePalette, usePalette } from './palette-store'
import styles from './palette.module.css'

/** Commands and threads, by typing. */
export function Palette(): ReactElement {
  const [opener] = useState(document.activeElement)
  const [query, setQuery] = useState('')
  const [wanted, setWanted] = useState(0)
  const { choices, isSettled } = useChoices(query)
  const active = Math.min(wanted, choices.length - 1)
  const listId = useId()
  const activeId = `${listId}-${active}`
  useEffect(() => {
    document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' })
  }, [activeId])

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    const choice = choices[active]
    if (!choice) return
    if (step) setWanted((active + step + choices.length) % choices.length)
    else if (event.key === 'Enter') closePalette(choice.run)
    else return
    event.preventDefault()
  }

  function finish(): void {
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true })
    usePalette.getState().chosen?.()
  }

  return (
    <Dialog.Root open onOpenChange={() => closePalette(null)}>
      <Dialog.Portal>
        <Dialog.Overlay className={dialog.scrim} />
        <Dialog.Content className={styles.palette} aria-describedby={undefined} onCloseAutoFocus={finish}>
          <Dialog.Title hidden>Command palette</Dialog.Title>
          <label className={styles.field}>
            <Search />
            <input
              role="combobox"
              dir="auto"
              aria-label="Command or thread"
              aria-expanded={choices.length > 0}
              aria-controls={listId}
              aria-activedescendant={choices.length > 0 ? activeId : undefined}
              placeholder="Type a command, or search your threads"
              maxLength={500}
              value={query}
              onChange={(event) => {
                setQuery(event.target.value)
                setWanted(0)
              }}
              onKeyDown={onKeyDown}
            />
          </label>
          <div
            id={listId}
            className={styles.list}
            role="listbox"
            aria-label="Commands and threads"
            hidden={choices.length === 0}
          >
            {choices.map(({ id, group, label, snippet, note, run }, index) => (
              <Fragment key={id}>
                {group !== choices[index - 1]?.group && <p aria-hidden>{group}</p>}
                <div
                  id={`${listId}-${index}`}
                  role="option"
                  aria-selected={index === active}
                  onPointerMove={() => setWanted(index)}
                  onClick={() => closePalette(run)}
                >
                  <span dir="auto">{label}</span>
                  {note && (group === 'Commands' ? <kbd>{note}</kbd> : <small>{note}</small>)}
                  {snippet && <Highlighted snippet={snippet} />}
                </div>
              </Fragment>
            ))}
          </div>
          {choices.length === 0 && (
            <output className={styles.nothing}>
              {isSettled ? `Nothing matches “${query.trim()}”.` : 'Searching…'}
            </output>
          )}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  )
}

const RECENT_THREADS = 4

interface Choice {
  id: string
  group: 'Commands' | 'Threads' | 'Recent'
  label: string
  note?: string
  snippet?: Snippet
  run: () => void
}

/** Threads follow commands once there is a query, since they arrive later and must move nothing. */
function useChoices(query: string): { choices: Choice[]; isSettled: boolean } {
  const { threads, openThreadId } = useThreads()
  const { found, isSettled } = useThreadSearch(query)
  const words = query.toLowerCase().split(/\s+/)
  const commands = offersNow().flatMap(({ id, label, shortcut, run }): Choice[] =>
    run && id !== 'palette' && words.every((word) => ` ${label.toLowerCase()}`.includes(` ${word}`))
      ? [{ id, group: 'Commands', label, note: shortcut && describeShortcut(shortcut), run }]
      : [],
  )
  if (query.trim() !== '') {
    const hits = isSettled ? (found ?? []) : []
    return { choices: [...commands, ...hits.map((listed) => choiceOf(listed, 'Threads'))], isSettled }
  }
  const recent = (threads ?? []).filter(({ threadId }) => threadId !== openThreadId).slice(0, RECENT_THREADS)
  return { choices: [...recent.map((thread) => choiceOf({ thread }, 'Recent')), ...commands], isSettled: true }
}

function choiceOf(listed: Listed, group: Choice['group']): Choice {
  const { thread, hit } = listed
  const note = describeStatus(thread)
  return { id: thread.threadId, group, label: thread.title, note, snippet: hit?.snippet, run: () => openListed(listed) }
}
