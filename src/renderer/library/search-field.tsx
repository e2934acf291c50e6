import { type FormEvent, type ReactElement, useEffect, useRef } from 'react'
import { Button } from '../ui/button'
import { SearchBox } from '../ui/search-box'
import styles from './controls.module.css'

interface SearchFieldProps {
  words: string
  onChange: (words: string) => void
  onSearch: () => void
}

export function SearchField({ words, onChange, onSearch }: SearchFieldProps): ReactElement {
  const input = useRef<HTMLInputElement>(null)

  useEffect(() => {
    function focusOnFind(event: KeyboardEvent): void {
      if ((event.ctrlKey || event.metaKey) && event.key === 'f') input.current?.select()
    }
    window.addEventListener('keydown', focusOnFind)
    return () => window.removeEventListener('keydown', focusOnFind)
  }, [])

  function submit(event: FormEvent): void {
    event.preventDefault()
    input.current?.focus()
    onSearch()
  }

  return (
    <form className={styles.search} onSubmit={submit}>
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
