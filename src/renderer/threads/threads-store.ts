import { z } from 'zod'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { AFRESH } from '@shared/contract/bridge'
import type { ThreadSummary } from '@shared/contract/threads'
import { messageOf } from '@shared/errors'
import { call } from '../bridge/client'
import { discardUnsent, threadsWithUnsent } from '../composer/unsent-store'
import { keepPlace, threadsWithPlace } from '../conversation/places-store'
import { closeSource } from '../source/source-store'

export interface Deletion {
  thread: ThreadSummary
  wasOpen: boolean
  /** Takes a while where the thread's run has to be stopped first. */
  trashing: Promise<void>
}

interface ThreadsState {
  /** Null until first loaded. */
  threads: ThreadSummary[] | null
  error: string | null
  /** Null shows the library, or the page for new research. */
  openThreadId: string | null
  showsLibrary: boolean
  /** Counts the times that the open thread was asked for at another place, where it then opens anew. */
  reopenings: number
  renaming: ThreadSummary | null
  /** Those that can still be undone, oldest first. */
  deleted: Deletion[]
}

const savedSchema = z.object({ openThreadId: z.string().nullable(), showsLibrary: z.boolean().default(false) })

export const useThreads = create<ThreadsState>()(
  persist(
    (): ThreadsState => ({
      threads: null,
      error: null,
      openThreadId: null,
      showsLibrary: false,
      reopenings: 0,
      renaming: null,
      deleted: [],
    }),
    {
      name: 'open-thread',
      partialize: ({ openThreadId, showsLibrary }) => ({ openThreadId, showsLibrary }),
      merge: (saved, state) => ({ ...state, ...(location.hash === AFRESH ? {} : savedSchema.safeParse(saved).data) }),
    },
  ),
)

export function openThread(threadId: string | null): void {
  goTo(threadId, false)
}

export function showLibrary(): void {
  goTo(null, true)
}

function goTo(openThreadId: string | null, showsLibrary: boolean): void {
  const current = useThreads.getState()
  if (openThreadId === current.openThreadId && showsLibrary === current.showsLibrary) return
  closeSource()
  useThreads.setState({ openThreadId, showsLibrary })
}

/** Shows the first threads, and asks for them all once those are on screen. */
export async function beginThreads(first: Promise<ThreadSummary[]>): Promise<void> {
  // Whatever is wrong will be said of the whole list too.
  const threads = await first.catch(() => null)
  useThreads.setState((state) => ({ threads: state.threads ?? threads }))
  requestIdleCallback(() => void refreshThreads(), { timeout: 300 })
}

export async function refreshThreads(): Promise<void> {
  // Read beforehand, since a thread that is begun or restored while the list is on its way is not in it.
  const openBefore = useThreads.getState().openThreadId
  const remembered = threadsWithLeftovers().filter((threadId) => !canBeRestored(threadId))
  try {
    const threads = (await call('listThreads', undefined)).filter(({ threadId }) => !canBeRestored(threadId))
    const listed = new Set(threads.map(({ threadId }) => threadId))
    const isStillOpen = openBefore !== null && openBefore === useThreads.getState().openThreadId
    if (isStillOpen && !listed.has(openBefore)) openThread(null)
    for (const threadId of remembered) if (!listed.has(threadId) && !canBeRestored(threadId)) discardLeftovers(threadId)
    useThreads.setState({ threads, error: null })
  } catch (error) {
    useThreads.setState({ error: messageOf(error) })
  }
}

function canBeRestored(threadId: string): boolean {
  return useThreads.getState().deleted.some(({ thread }) => thread.threadId === threadId)
}

// What the page itself saves about a thread must go with it: unsent text is as private as the rest.

function threadsWithLeftovers(): string[] {
  return [...threadsWithUnsent(), ...threadsWithPlace()]
}

export function discardLeftovers(threadId: string): void {
  discardUnsent(threadId)
  keepPlace(threadId, null)
}
