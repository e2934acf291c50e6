import { useCallback, useEffect, useRef, useState, type ReactElement } from 'react'
import type { Thread } from '@shared/contract/threads'
import { KINDS } from '@shared/runs/tasks'
import { isPaused, type TimelineEntry } from '@shared/runs/view'
import { call } from '../bridge/client'
import { useLoaded } from '../bridge/use-loaded'
import { Composer } from '../composer/composer'
import { modeOf } from '../composer/mode'
import { useChosenIntent } from '../composer/unsent-store'
import { StatusLabel } from '../threads/status-label'
import { refreshThreads, useThreads } from '../threads/threads-store'
import { Failure, Loading } from '../ui/placeholder'
import { placeIn } from './places-store'
import { RunSlot } from './run-slot'
import { useRuns } from './runs-store'
import styles from './thread-page.module.css'
import { useFollowScroll } from './use-follow-scroll'

export function ThreadPage({ threadId }: { threadId: string }): ReactElement {
  const threads = useThreads((state) => state.threads)
  const load = useCallback(() => call('getThread', { threadId }), [threadId])
  const thread = useLoaded(load, threads)

  if (thread.state === 'loading') return <Loading label="Opening the thread" />
  if (thread.state === 'failed') {
    return <Failure title="This thread could not be opened" message={thread.message} onRetry={thread.retry} />
  }
  return <Conversation thread={thread.value} />
}

function Conversation({ thread }: { thread: Thread }): ReactElement {
  const latestRunId = thread.runIds.at(-1) ?? ''
  const latest = useRuns((runs) => {
    const run = runs[latestRunId]
    return run?.state === 'ready' ? run.view : null
  })
  const replies = latest?.timeline.filter(isFromUser).length ?? 0
  const scroller = useRef<HTMLDivElement>(null)
  useFollowScroll(scroller, thread.threadId, latest && `${latestRunId} ${replies}`)
  // A command that works on the run sends the list of threads no news.
  const isListBehind = latest !== null && latest.status !== thread.status
  useEffect(() => {
    if (isListBehind) void refreshThreads()
  }, [isListBehind])
  const intent = useChosenIntent(thread.threadId)
  const [place] = useState(() => placeIn(thread.threadId))

  return (
    <>
      <header className={styles.header}>
        <h1 dir="auto">{thread.title}</h1>
        <output aria-label="Status">
          <StatusLabel
            {...(latest ? { kind: latest.task.kind, status: latest.status, isPaused: isPaused(latest) } : thread)}
          />
        </output>
      </header>
      <section ref={scroller} className={styles.scroller} aria-label="Conversation" tabIndex={0} data-pane-entry>
        <div className={styles.column}>
          {thread.runIds.map((runId, index) => (
            <RunSlot
              key={runId}
              threadId={thread.threadId}
              runId={runId}
              latest={runId === latestRunId}
              isShort={KINDS[thread.kinds[index] ?? thread.kind].isTurn}
              isEager={runId === latestRunId || runId === place?.runId}
            />
          ))}
        </div>
      </section>
      <Composer thread={thread} mode={modeOf(thread, latest, intent)} />
    </>
  )
}

function isFromUser(entry: TimelineEntry): boolean {
  return entry.type === 'steering' || (entry.type === 'prompt' && entry.reply !== null)
}
