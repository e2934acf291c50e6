import { useCallback, useMemo, type ReactElement } from 'react'
import type { Snippet, ThreadHit, ThreadSummary } from '@shared/contract/threads'
import { call } from '../bridge/client'
import { useLoaded } from '../bridge/hooks'
import styles from './thread-row.module.css'
import { useThreads } from './threads-store'

export const SEARCH_ID = 'thread-search'

export interface Listed {
  thread: ThreadSummary
  hit?: ThreadHit
}

interface ThreadSearch {
  /** For the latest query that has been answered. Null without a query, and before the first answer. */
  found: Listed[] | null
  /** Whether that is the query now. */
  isSettled: boolean
  problem: string | null
}

export function focusThreadSearch(): void {
  const field = document.getElementById(SEARCH_ID)
  if (field instanceof HTMLInputElement) field.select()
  field?.focus()
}

export function useThreadSearch(typed: string): ThreadSearch {
  const query = typed.trim()
  const threads = useThreads((state) => state.threads)
  const load = useCallback(
    async () => ({ query, hits: query === '' ? null : await call('searchThreads', { query }) }),
    [query],
  )
  const loaded = useLoaded(load, query && threads)
  const answer = loaded.state === 'ready' ? loaded.value : null
  const found = useMemo(() => {
    if (!answer?.hits) return null
    const byId = new Map(threads?.map((thread) => [thread.threadId, thread]))
    return answer.hits.flatMap((hit) => {
      const thread = byId.get(hit.threadId)
      return thread ? [{ thread, hit }] : []
    })
  }, [answer, threads])
  const problem = loaded.state === 'failed' ? loaded.message : null
  return { found: query === '' ? null : found, isSettled: problem !== null || answer?.query === query, problem }
}

export function Highlighted({ snippet }: { snippet: Snippet }): ReactElement | null {
  if (snippet.length === 0) return null
  return (
    <span className={styles.snippet} dir="auto">
      {snippet.map(({ text, isMatch }, index) => (isMatch ? <mark key={index}>{text}</mark> : text))}
    </span>
  )
}
