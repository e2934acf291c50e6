import { useCallback, useMemo } from 'react'
import type { ThreadHit, ThreadSummary } from '@shared/contract/threads'
import { call } from '../bridge/client'
import { useLoaded } from '../bridge/use-loaded'
import { useThreads } from './threads-store'

export const SEARCH_ID = 'thread-search'

export interface Listed {
  thread: ThreadSummary
  hit?: ThreadHit
}

export interface ThreadSearch {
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
