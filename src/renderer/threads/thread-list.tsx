import { useMemo, useRef, useState, type KeyboardEvent, type ReactElement } from 'react'
import { useNear } from '../ui/hooks'
import { Empty, Failure, Loading } from '../ui/placeholder'
import { useNow } from '../ui/use-now'
import { groupOf, pinnedFirst } from './dates'
import { ThreadRow } from './thread-row'
import styles from './thread-row.module.css'
import { useThreadSearch, type Listed } from './thread-search'
import { refreshThreads, useThreads } from './threads-store'

const CLOCK_TICK_MS = 30_000
/** More are added as the end comes into view. */
const ROWS_A_PAGE = 25

export function ThreadList({ query }: { query: string }): ReactElement {
  const threads = useThreads((state) => state.threads)
  const error = useThreads((state) => state.error)
  const { found, problem } = useThreadSearch(query)
  const all = useMemo(() => pinnedFirst(threads ?? []).map((thread) => ({ thread })), [threads])

  if (error !== null) {
    return <Failure title="The history could not be loaded" message={error} onRetry={() => void refreshThreads()} />
  }
  if (threads === null) return <Loading label="Loading the history" />
  if (threads.length === 0) return <Empty>Your research will be listed here.</Empty>
  if (problem !== null) return <Failure title="The search failed" message={problem} />
  if (found?.length === 0) return <Empty>Nothing matches “{query.trim()}”.</Empty>
  return <Rows key={String(found === null)} rows={found ?? all} />
}

/** One stop for Tab, with the arrow keys within. */
function Rows({ rows }: { rows: Listed[] }): ReactElement {
  const openThreadId = useThreads((state) => state.openThreadId)
  const now = useNow(CLOCK_TICK_MS)
  const [count, setCount] = useState(ROWS_A_PAGE)
  const [focusedId, setFocusedId] = useState<string | null>(null)
  const end = useRef<HTMLDivElement>(null)
  useNear(end, () => count < rows.length && setCount(count + ROWS_A_PAGE), `${count} ${rows.length}`)

  const shown = rows.slice(0, count)
  const ids = shown.map(({ thread }) => thread.threadId)
  const tabStop = [focusedId, openThreadId].find((id) => id !== null && ids.includes(id)) ?? ids[0]
  const groups = shown.map(({ thread, hit }) => (hit ? 'Best matches' : groupOf(thread, now)))
  return (
    <>
      <ul onKeyDown={moveFocus}>
        {shown.map(({ thread, hit }, index) => (
          <li key={thread.threadId} onFocus={() => setFocusedId(thread.threadId)}>
            {groups[index] !== groups[index - 1] && <h2 className={styles.group}>{groups[index]}</h2>}
            <ThreadRow
              thread={thread}
              hit={hit}
              isOpen={thread.threadId === openThreadId}
              isTabStop={thread.threadId === tabStop}
              now={now}
            />
          </li>
        ))}
      </ul>
      <div ref={end} />
    </>
  )
}

function moveFocus(event: KeyboardEvent): void {
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('[aria-current]')]
  const at = rows.findIndex((row) => row === event.target)
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 }[event.key]
  if (at === -1 || to === undefined) return
  event.preventDefault()
  rows[to]?.focus()
}
