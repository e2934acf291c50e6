import { ChevronDown } from 'lucide-react'
import { useMemo, type ReactElement } from 'react'
import type { LibraryFile } from '@shared/contract/library'
import { Button } from '../../ui/button'
import { Chip } from '../../ui/chip'
import { Menu } from '../../ui/menu'
import { FILE_STATES, STATE_LOOKS, type FileState } from '../file-states'
import { filterFiles, formatOf, tally, type Filter } from './arrange'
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
