import { useRef, type FormEvent, type ReactElement } from 'react'
import { useFindShortcut } from '../find/use-find-shortcut'
import { Button } from '../ui/button'
import { SearchBox } from '../ui/search-box'
import styles from './files/controls.module.css'

interface SearchFieldProps {
  words: string
  onChange: (words: string) => void
  onSearch: () => void
}

export function SearchField({ words, onChange, onSearch }: SearchFieldProps): ReactElement {
  const form = useRef<HTMLFormElement>(null)
  const input = useRef<HTMLInputElement>(null)
  useFindShortcut(form, () => input.current?.select())

  function submit(event: FormEvent): void {
    event.preventDefault()
    input.current?.focus()
    onSearch()
  }

  return (
    <form ref={form} className={styles.search} data-findable onSubmit={submit}>
      <SearchBox
        ref={input}
        aria-label="Find in the library"
        placeholder="Filter by name, or press Enter to search inside"
        maxLength={2000}
        value={words}
        onChange={(event) => onChange(event.target.value)}
      />
      <Button type="submit">Search inside</Button>
    </form>
  )
}
