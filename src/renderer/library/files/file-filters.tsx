import { ChevronDown } from 'lucide-react'
import { useMemo, useRef, type FormEvent, type ReactElement } from 'react'
import type { LibraryFile } from '@shared/contract/library'
import { useFindShortcut } from '../../find/use-find'
import { Button } from '../../ui/button'
import { Chip } from '../../ui/chip'
import { SearchBox } from '../../ui/field'
import { Menu } from '../../ui/menu'
import { FILE_STATES, filterFiles, formatOf, STATE_LOOKS, tally, type FileState, type Filter } from './arrange'
import styles from './controls.module.css'

interface FileFiltersProps {
  files: LibraryFile[]
  filter: Filter
  onChange: (part: Partial<Filter>) => void
}

/** Each count is what choosing it would show. */
export function FileFilters({ files, filter, onChange }: FileFiltersProps): ReactElement {
  const { total, states, formats } = useMemo(() => {
    const named = filterFiles(files, { words: filter.words, state: null, format: null })
    const inAnyState = filterFiles(named, { ...filter, words: '', state: null })
    const inAnyFormat = filterFiles(named, { ...filter, words: '', format: null })
    return {
      total: inAnyState.length,
      states: tally(inAnyState, ({ state }) => state),
      formats: tally(inAnyFormat, formatOf),
    }
  }, [files, filter])

  const chip = (state: FileState | null, words: string, count: number): ReactElement => (
    <Chip key={state} isPressed={filter.state === state} onClick={() => onChange({ state })}>
      {words} <span>{count.toLocaleString('en-US')}</span>
    </Chip>
  )
  const anyFormat = { label: 'All formats', isChosen: filter.format === null, run: () => onChange({ format: null }) }
  const eachFormat = [...formats]
    .toSorted(([, a], [, b]) => b - a)
    .map(([format, count]) => ({
      label: format,
      note: count.toLocaleString('en-US'),
      isChosen: filter.format === format,
      run: () => onChange({ format }),
    }))

  return (
    <div className={styles.filters}>
      <fieldset className={styles.chips} aria-label="State">
        {chip(null, 'All', total)}
        {FILE_STATES.filter((state) => states.has(state) || state === filter.state).map((state) =>
          chip(state, STATE_LOOKS[state].words, states.get(state) ?? 0),
        )}
      </fieldset>
      <Menu groups={[[anyFormat], eachFormat]} align="end">
        <Button variant="quiet" aria-label={`Format: ${filter.format ?? 'All formats'}`}>
          {filter.format ?? 'All formats'}
          <ChevronDown />
        </Button>
      </Menu>
    </div>
  )
}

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
