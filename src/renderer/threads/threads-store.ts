import { z } from 'zod'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { shallow } from 'zustand/shallow'
import { AFRESH } from '@shared/contract/bridge'
import type { ThreadSummary } from '@shared/contract/threads'
import { messageOf } from '@shared/errors'
import { call } from '../bridge/client'
import { discardUnsent, threadsWithUnsent, unsentKeyIn } from '../composer/unsent-store'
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
  /** Null shows the library, a project's home, or the page for new research. */
  openThreadId: string | null
  showsLibrary: boolean
  /** In the library's place, the notes that are in no project. */
  showsNotes: boolean
  /** The project whose home is on show. */
  openProjectId: string | null
  /** Counts the times that the open thread was asked for at another place, where it then opens anew. */
  reopenings: number
  renaming: ThreadSummary | null
  /** Those that can still be undone, oldest first. */
  deleted: Deletion[]
}

const savedSchema = z.object({
  openThreadId: z.string().nullable(),
  showsLibrary: z.boolean().default(false),
  openProjectId: z.string().nullable().default(null),
})

export const useThreads = create<ThreadsState>()(
  persist(
    (): ThreadsState => ({
      threads: null,
      error: null,
      openThreadId: null,
      showsLibrary: false,
      showsNotes: false,
      openProjectId: null,
      reopenings: 0,
      renaming: null,
      deleted: [],
    }),
    {
      name: 'open-thread',
      partialize: ({ openThreadId, showsLibrary, openProjectId }) => ({ openThreadId, showsLibrary, openProjectId }),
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

export function showNotes(): void {
  goTo(null, true, null, true)
}

export function openProject(projectId: string): void {
  goTo(null, false, projectId)
}

function goTo(
  openThreadId: string | null,
  showsLibrary: boolean,
  openProjectId: string | null = null,
  showsNotes: boolean = false,
): void {
  const place = { openThreadId, showsLibrary, showsNotes, openProjectId }
  const now = useThreads.getState()
  if (shallow(now, { ...now, ...place })) return
  closeSource()
  useThreads.setState(place)
}

/** Where what is typed for the thread is kept or, with none, what is typed for a new one on the page on show. */
export function unsentKeyOf(thread: { threadId: string } | null): string | null {
  const { openProjectId } = useThreads.getState()
  return thread?.threadId ?? (openProjectId && unsentKeyIn(openProjectId))
}

/** Shows the first threads, and asks for them all once those are on screen. */
export async function beginThreads(): Promise<void> {
  // Whatever is wrong will be said of the whole list too.
  const threads = await call('listFirstThreads', undefined).catch(() => null)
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
