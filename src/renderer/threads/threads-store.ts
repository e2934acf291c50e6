import { z } from 'zod'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { messageOf } from '@shared/errors'
import type { ThreadSummary } from '@shared/threads'
import { call } from '../bridge/client'
import { discardUnsent } from '../composer/unsent-store'
import { closeSource } from '../source/source-store'

interface ThreadsState {
  /** Null until first loaded. */
  threads: ThreadSummary[] | null
  error: string | null
  /** Null shows the page for new research. */
  openThreadId: string | null
}

const savedSchema = z.object({ openThreadId: z.string().nullable() })

export const useThreads = create<ThreadsState>()(
  persist((): ThreadsState => ({ threads: null, error: null, openThreadId: null }), {
    name: 'open-thread',
    partialize: ({ openThreadId }) => ({ openThreadId }),
    merge: (saved, state) => ({ ...state, ...savedSchema.safeParse(saved).data }),
  }),
)

export function openThread(threadId: string | null): void {
  if (threadId === useThreads.getState().openThreadId) return
  closeSource()
  useThreads.setState({ openThreadId: threadId })
}

export async function refreshThreads(): Promise<void> {
  const openBefore = useThreads.getState().openThreadId
  try {
    const threads = await call('listThreads', undefined)
    // A thread opened while the list was on its way may be newer than the list.
    const stillOpen = openBefore === useThreads.getState().openThreadId
    if (stillOpen && !threads.some((thread) => thread.threadId === openBefore)) openThread(null)
    useThreads.setState({ threads, error: null })
  } catch (error) {
    useThreads.setState({ error: messageOf(error) })
  }
}

export async function deleteThread(threadId: string): Promise<void> {
  await call('deleteThread', { threadId })
  if (useThreads.getState().openThreadId === threadId) openThread(null)
  discardUnsent(threadId)
}
