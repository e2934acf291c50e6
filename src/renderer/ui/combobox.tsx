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

  return (
    <Suggestions id={listId} {...{ matches, active, isOpen }} onChoose={choose} onClose={() => show(null)}>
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
    </Suggestions>
  )
}

interface SuggestionsProps {
  id: string
  matches: Suggestion[]
  active: number
  isOpen: boolean
  side?: 'top'
  onChoose: (value: string) => void
  onClose: () => void
  /** The field, which keeps the focus. */
  children: ReactElement
}

export function Suggestions({
  id,
  matches,
  active,
  isOpen,
  side,
  onChoose,
  onClose,
  children,
}: SuggestionsProps): ReactElement {
  const keepFocus = (event: { preventDefault(): void }): void => event.preventDefault()
  return (
    <Popover.Root open={isOpen} onOpenChange={onClose}>
      <Popover.Anchor asChild>{children}</Popover.Anchor>
      {/* No portal: a dialog lets only what is inside it scroll. */}
      <Popover.Content
        id={id}
        side={side}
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
            id={`${id}${index}`}
            ref={index === active ? reveal : undefined}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => onChoose(value)}
          >
            {value} <span>{note}</span>
          </button>
        ))}
      </Popover.Content>
    </Popover.Root>
  )
}
