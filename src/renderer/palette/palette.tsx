import { Search } from 'lucide-react'
import { Dialog } from 'radix-ui'
import { Fragment, type KeyboardEvent, type ReactElement, useEffect, useId, useState } from 'react'
import { Highlighted } from '../threads/highlighted'
import dialog from '../ui/dialog.module.css'
import styles from './palette.module.css'
import { closePalette, usePalette } from './palette-store'
import { useChoices } from './use-choices'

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
