import { ChevronDown, ChevronUp, Search, X } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useEffect, useRef } from 'react'
import { IconButton } from '../ui/button'
import styles from './find-bar.module.css'
import { MAX_MATCHES } from './matches'
import type { Find } from './use-find'

interface FindBarProps {
  label: string
  find: Find
  count: number
  /** Which match the reader is at, from 0. */
  index: number
}

export function FindBar({ label, find, count, index }: FindBarProps): ReactElement {
  const field = useRef<HTMLInputElement>(null)
  useEffect(() => {
    field.current?.focus()
    field.current?.select()
  }, [find.requests])

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') find.close()
    else if (event.key === 'Enter' && event.target === field.current) find.step(event.shiftKey ? -1 : 1)
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  const total = `${count.toLocaleString('en-US')}${count === MAX_MATCHES ? '+' : ''}`
  const place = count === 0 ? 'No matches' : `${index + 1} of ${total}`
  return (
    <search className={styles.bar} aria-label={label} onKeyDown={onKeyDown}>
      <Search />
      <input
        ref={field}
        aria-label={label}
        placeholder={label}
        dir="auto"
        maxLength={500}
        spellCheck={false}
        value={find.query ?? ''}
        onChange={(event) => find.type(event.target.value)}
      />
      <output aria-label="Matches">{find.query?.trim() ? place : ''}</output>
      <IconButton icon={ChevronUp} label="Previous match" disabled={count === 0} onClick={() => find.step(-1)} />
      <IconButton icon={ChevronDown} label="Next match" disabled={count === 0} onClick={() => find.step(1)} />
      <IconButton icon={X} label="Close find" onClick={find.close} />
    </search>
  )
}
