import { ToggleGroup } from 'radix-ui'
import { type ReactElement, useCallback, useMemo, useState } from 'react'
import { call } from '../bridge/client'
import { useLoaded } from '../bridge/use-loaded'
import { FindBar } from '../find/find-bar'
import { matchesIn } from '../find/matches'
import { type Find, matchAt } from '../find/use-find'
import { Failure, Loading } from '../ui/placeholder'
import segments from '../ui/segments.module.css'
import { hasPages, usePages } from './pages/pages-store'
import { SourcePages } from './pages/source-pages'
import { SourceHeader } from './source-header'
import { type Excerpt, useSource } from './source-store'
import { SourceText } from './source-text'

/** One source, as its pages where it has any, and otherwise as text. */
export function SavedCopy({ excerpt, find }: { excerpt: Excerpt; find: Find }): ReactElement {
  const { snapshotId, start, end } = excerpt
  const visit = useSource((state) => state.visit)
  const loaded = useLoaded(useCallback(() => call('getSnapshot', { snapshotId }), [snapshotId]))
  const snapshot = loaded.state === 'ready' ? loaded.value : null

  const matches = useMemo(() => matchesIn(snapshot?.text ?? '', find.query ?? ''), [snapshot, find.query])
  const first = matches.findIndex((one) => one.start >= start)
  const index = matchAt(first, find.steps, matches.length)
  const match = matches[index]

  const [failure, setFailure] = useState<string | null>(null)
  const prefersText = usePages((state) => state.prefersText)
  const isPaged = snapshot !== null && hasPages(snapshot.format)
  const showsPages = isPaged && !prefersText && failure === null

  function choose(view: string): void {
    if (view === '') return
    setFailure(null)
    usePages.setState({ prefersText: view === 'text' })
  }

  return (
    <>
      <SourceHeader excerpt={excerpt} snapshot={snapshot} failure={failure}>
        {isPaged && (
          <ToggleGroup.Root
            type="single"
            className={segments.segments}
            aria-label="View"
            value={showsPages ? 'page' : 'text'}
            onValueChange={choose}
          >
            <ToggleGroup.Item value="page">Page</ToggleGroup.Item>
            <ToggleGroup.Item value="text">Text</ToggleGroup.Item>
          </ToggleGroup.Root>
        )}
      </SourceHeader>
      {find.query !== null && <FindBar label="Find in the source" find={find} count={matches.length} index={index} />}
      {loaded.state === 'loading' && <Loading label="Opening the saved copy" />}
      {loaded.state === 'failed' && (
        <Failure title="The saved copy could not be opened" message={loaded.message} onRetry={loaded.retry} />
      )}
      {showsPages && <SourcePages excerpt={excerpt} match={match} visit={visit} onFailure={setFailure} />}
      {snapshot && !showsPages && (
        <SourceText
          key={`${visit} ${start} ${end}`}
          snapshot={snapshot}
          passage={excerpt}
          matches={matches}
          match={match}
        />
      )}
    </>
  )
}
