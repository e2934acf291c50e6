import { ToggleGroup } from 'radix-ui'
import { useMemo, useState, type ReactElement } from 'react'
import { summariseCoverage } from '@shared/report/reading'
import type { Report } from '@shared/report/schema'
import { withWords } from '../find/words'
import { Empty } from '../ui/placeholder'
import segments from '../ui/segments.module.css'
import { entriesOf, STATES } from './sources/entries'
import { EntryList, LOOKS } from './sources/entry-list'
import styles from './sources.module.css'

/** Every file and page of the run, and what became of it. */
export function SourcesTab({ report }: { report: Report }): ReactElement {
  const entries = useMemo(() => entriesOf(report), [report])
  const [state, setState] = useState('all')
  const [typed, setTyped] = useState('')
  const inState = entries.filter((entry) => state === 'all' || entry.state === state)
  const shown = withWords(inState, typed, ({ name, citations }) => `${name} ${citations[0]?.title ?? ''}`)

  return (
    <section className={styles.sources} aria-label="Coverage">
      <div className={styles.filters}>
        <ToggleGroup.Root
          type="single"
          className={segments.segments}
          aria-label="Show"
          value={state}
          onValueChange={(value) => setState(value || state)}
        >
          <ToggleGroup.Item value="all">All</ToggleGroup.Item>
          {STATES.filter((one) => entries.some((entry) => entry.state === one)).map((one) => (
            <ToggleGroup.Item key={one} value={one}>
              {LOOKS[one].label}
            </ToggleGroup.Item>
          ))}
        </ToggleGroup.Root>
        <input
          type="search"
          aria-label="Filter by name"
          placeholder="Filter by name"
          spellCheck={false}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </div>
      <output>{summariseCoverage(shown)}</output>
      {shown.length > 0 && <EntryList key={`${state} ${typed}`} entries={shown} />}
      {shown.length === 0 && entries.length > 0 && <Empty>No source has that name.</Empty>}
    </section>
  )
}
