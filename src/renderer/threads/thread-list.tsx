import { type ReactElement, useState } from 'react'
import { Virtuoso } from 'react-virtuoso'
import type { ThreadSummary } from '@shared/threads'
import { useNow } from '../ui/use-now'
import { Empty, Failure, Loading } from '../ui/placeholder'
import { DeleteDialog, RenameDialog } from './thread-dialogs'
import { type ThreadCommand, ThreadRow } from './thread-row'
import { refreshThreads, useThreads } from './threads-store'

const CLOCK_TICK_MS = 30_000

export function ThreadList({ filter }: { filter: string }): ReactElement {
  const { threads, error, openThreadId } = useThreads()
  const [pending, setPending] = useState<{ command: ThreadCommand; thread: ThreadSummary } | null>(null)
  const now = useNow(CLOCK_TICK_MS)

  if (error !== null) {
    return <Failure title="The history could not be loaded" message={error} onRetry={() => void refreshThreads()} />
  }
  if (threads === null) return <Loading label="Loading the history" />
  if (threads.length === 0) return <Empty>Your research will be listed here.</Empty>

  const words = filter.toLocaleLowerCase().split(/\s+/)
  const matches = threads.filter(({ title }) => words.every((word) => title.toLocaleLowerCase().includes(word)))
  if (matches.length === 0) return <Empty>No title matches “{filter.trim()}”.</Empty>

  return (
    <>
      <Virtuoso
        data={matches}
        tabIndex={-1}
        increaseViewportBy={200}
        computeItemKey={(_index, thread) => thread.threadId}
        itemContent={(_index, thread) => (
          <ThreadRow
            thread={thread}
            open={thread.threadId === openThreadId}
            now={now}
            onCommand={(command) => setPending({ command, thread })}
          />
        )}
      />
      {pending?.command === 'rename' && <RenameDialog thread={pending.thread} onClose={() => setPending(null)} />}
      {pending?.command === 'delete' && <DeleteDialog thread={pending.thread} onClose={() => setPending(null)} />}
    </>
  )
}
