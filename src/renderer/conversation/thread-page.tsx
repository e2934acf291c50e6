import { type ReactElement, useCallback, useRef } from 'react'
import { EMPTY_RUN, isFinished, isStopped, openPromptOf, type RunView, type TimelineEntry } from '@shared/run-view'
import type { Thread } from '@shared/threads'
import { call } from '../bridge/client'
import { useLoaded } from '../bridge/use-loaded'
import { Composer, type ComposerMode } from '../composer/composer'
import { StatusLabel } from '../threads/status-label'
import { useThreads } from '../threads/threads-store'
import { Failure, Loading } from '../ui/placeholder'
import { Run } from './run'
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
  useFollowScroll(scroller, `${latestRunId} ${replies}`)

  return (
    <>
      <header className={styles.header}>
        <h1>{thread.title}</h1>
        <output aria-label="Status">
          <StatusLabel status={latest?.status ?? thread.status} />
        </output>
      </header>
      <section ref={scroller} className={styles.scroller} aria-label="Conversation">
        <div className={styles.column}>
          {thread.runIds.map((runId) => (
            <Run key={runId} threadId={thread.threadId} runId={runId} latest={runId === latestRunId} />
          ))}
        </div>
      </section>
      <Composer thread={thread} mode={modeOf(thread, latestRunId, latest)} />
    </>
  )
}

function isFromUser(entry: TimelineEntry): boolean {
  return entry.type === 'steering' || (entry.type === 'prompt' && entry.reply !== null)
}

function modeOf({ threadId, status: savedStatus }: Thread, runId: string, view: RunView | null): ComposerMode {
  const prompt = view && openPromptOf(view)
  if (prompt) return { kind: 'reply', threadId, runId, prompt }
  const status = view?.status ?? savedStatus
  if (isFinished(status) || isStopped(status)) return { kind: 'ask', last: view ?? EMPTY_RUN }
  return { kind: 'running', threadId, runId, isHurried: view?.isHurried ?? false }
}
