import { describeStatus, type Snippet } from '@shared/contract/threads'
import { offersNow } from '../commands/bind'
import { describeShortcut } from '../commands/shortcuts'
import { openListed } from '../threads/thread-actions'
import { useThreadSearch, type Listed } from '../threads/thread-search'
import { useThreads } from '../threads/threads-store'

const RECENT_THREADS = 4

export interface Choice {
  id: string
  group: 'Commands' | 'Threads' | 'Recent'
  label: string
  note?: string
  snippet?: Snippet
  run: () => void
}

/** Threads follow commands once there is a query, since they arrive later and must move nothing. */
export function useChoices(query: string): { choices: Choice[]; isSettled: boolean } {
  const { threads, openThreadId } = useThreads()
  const { found, isSettled } = useThreadSearch(query)
  const words = query.toLowerCase().split(/\s+/)
  const commands = offersNow().flatMap(({ id, label, shortcut, run }): Choice[] =>
    run && id !== 'palette' && words.every((word) => ` ${label.toLowerCase()}`.includes(` ${word}`))
      ? [{ id, group: 'Commands', label, note: shortcut && describeShortcut(shortcut), run }]
      : [],
  )
  if (query.trim() !== '') {
    const hits = isSettled ? (found ?? []) : []
    return { choices: [...commands, ...hits.map((listed) => choiceOf(listed, 'Threads'))], isSettled }
  }
  const recent = (threads ?? []).filter(({ threadId }) => threadId !== openThreadId).slice(0, RECENT_THREADS)
  return { choices: [...recent.map((thread) => choiceOf({ thread }, 'Recent')), ...commands], isSettled: true }
}

function choiceOf(listed: Listed, group: Choice['group']): Choice {
  const { thread, hit } = listed
  const note = describeStatus(thread)
  return { id: thread.threadId, group, label: thread.title, note, snippet: hit?.snippet, run: () => openListed(listed) }
}
