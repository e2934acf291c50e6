import { Popover } from 'radix-ui'
import { useId, useState, type KeyboardEvent, type ReactElement, type ReactNode } from 'react'
import styles from './combobox.module.css'
import { Field } from './field'
import { reveal } from './hooks'

export interface Suggestion {
  value: string
  note: string
}

interface ComboboxProps {
  label: string
  placeholder: string
  hint?: ReactNode
  value: string
  suggestions: Suggestion[]
  onFocus: () => void
  onChange: (value: string) => void
}

/** A field that takes any text, and offers the suggestions that match it. */
export function Combobox({ suggestions, onFocus, onChange, ...field }: ComboboxProps): ReactElement {
  const listId = useId()
  /** What has been typed since the list opened; null while it is closed. */
  const [filter, setFilter] = useState<string | null>(null)
  const [active, setActive] = useState(-1)
  const matches = filter === null ? [] : suggestions.filter(({ value }) => value.toLowerCase().includes(filter))
  // Nothing is left to suggest once the only match has been typed in full.
  const isOpen = matches.some(({ value }) => value !== field.value)

  function show(typed: string | null): void {
    setFilter(typed?.trim().toLowerCase() ?? null)
    setActive(-1)
  }

  function choose(value: string): void {
    onChange(value)
    show(null)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const chosen = matches[active]
    if (event.key === 'Enter' && chosen) choose(chosen.value)
    else if (event.key === 'ArrowDown' && filter === null) show('')
    else if (event.key === 'ArrowDown') setActive(Math.min(active + 1, matches.length - 1))
    else if (event.key === 'ArrowUp') setActive(Math.max(active - 1, 0))
    else return
    event.preventDefault()
  }

  const keepFocus = (event: { preventDefault(): void }): void => event.preventDefault()
  return (
    <Popover.Root open={isOpen} onOpenChange={() => show(null)}>
      <Popover.Anchor asChild>
        <Field
          {...field}
          role="combobox"
          autoComplete="off"
          aria-autocomplete="list"
          aria-controls={listId}
          aria-expanded={isOpen}
          aria-activedescendant={active < 0 ? undefined : `${listId}${active}`}
          onFocus={() => {
            onFocus()
            show('')
          }}
          onClick={() => show(filter ?? '')}
          onBlur={() => show(null)}
          onKeyDown={onKeyDown}
          onChange={(typed) => {
            onChange(typed)
            show(typed)
          }}
        />
      </Popover.Anchor>
      {/* No portal: a dialog lets only what is inside it scroll. */}
      <Popover.Content
        id={listId}
        className={styles.list}
        role="listbox"
        aria-label="Suggestions"
        align="start"
        sideOffset={4}
        collisionPadding={8}
        onOpenAutoFocus={keepFocus}
        onCloseAutoFocus={keepFocus}
        onInteractOutside={keepFocus}
        onMouseDown={keepFocus}
      >
        {matches.map(({ value, note }, index) => (
          <button
            key={value}
            id={`${listId}${index}`}
            ref={index === active ? reveal : undefined}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => choose(value)}
          >
            {value} <span>{note}</span>
          </button>
        ))}
      </Popover.Content>
    </Popover.Root>
  )
}
