import { Search, X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Table } from '@shared/table/view'
import { countOf, shorten } from '@shared/words'
import { type Arrangement, type Filter, FILTERS } from './arrange'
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
      <label>
        <Search />
        <input
          type="search"
          dir="auto"
          aria-label="Filter the rows"
          placeholder="Filter the rows"
          value={words}
          onChange={(event) => onChange({ ...arrangement, words: event.target.value })}
        />
      </label>
      {chips.map(({ name, count }) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === filter}
          onClick={() => onChange({ ...arrangement, filter: name === filter ? null : name })}
        >
          {FILTERS[name].label} <span>{count.toLocaleString('en-US')}</span>
        </button>
      ))}
      {columns.map(
        ({ question }, index) =>
          index + 1 in values && (
            <button key={question} type="button" aria-pressed onClick={() => lift(index + 1)}>
              <bdi>{shorten(question, 24)}</bdi> <span>{values[index + 1]}</span> <X />
            </button>
          ),
      )}
      <output>{shown < rows.length && `${shown.toLocaleString('en-US')} of ${countOf(rows.length, 'row')}`}</output>
    </div>
  )
}
