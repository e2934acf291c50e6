import { X } from 'lucide-react'
import type { ReactElement } from 'react'
import { countOf, shorten } from '@shared/format/words'
import type { Table } from '@shared/table/view'
import { Chip } from '../ui/chip'
import { SearchBox } from '../ui/search-box'
import { FILTERS, type Arrangement, type Filter } from './arrange'
import styles from './table.module.css'

interface FiltersProps {
  table: Table
  /** How many rows pass. */
  shown: number
  arrangement: Arrangement
  onChange: (arrangement: Arrangement) => void
}

export function Filters({ table: { rows, columns }, shown, arrangement, onChange }: FiltersProps): ReactElement {
  const { words, filter, values } = arrangement
  const chips = (Object.keys(FILTERS) as Filter[])
    .map((name) => ({ name, count: rows.filter(({ cells }) => cells.some(FILTERS[name].has)).length }))
    .filter(({ name, count }) => count > 0 || name === filter)

  function lift(column: number): void {
    const { [column]: _lifted, ...others } = values
    onChange({ ...arrangement, values: others })
  }

  return (
    <div className={styles.filters} role="group" aria-label="Filters">
      <SearchBox
        aria-label="Filter the rows"
        placeholder="Filter the rows"
        value={words}
        onChange={(event) => onChange({ ...arrangement, words: event.target.value })}
      />
      {chips.map(({ name, count }) => (
        <Chip
          key={name}
          isPressed={name === filter}
          onClick={() => onChange({ ...arrangement, filter: name === filter ? null : name })}
        >
          {FILTERS[name].label} <span>{count.toLocaleString('en-US')}</span>
        </Chip>
      ))}
      {columns.map(
        ({ question }, index) =>
          index + 1 in values && (
            <Chip key={question} isPressed onClick={() => lift(index + 1)}>
              <bdi>{shorten(question, 24)}</bdi> <span>{values[index + 1]}</span> <X />
            </Chip>
          ),
      )}
      <output>{shown < rows.length && `${shown.toLocaleString('en-US')} of ${countOf(rows.length, 'row')}`}</output>
    </div>
  )
}
