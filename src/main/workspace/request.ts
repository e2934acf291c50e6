import type { Input } from '@shared/ipc'
import type { Workspace } from './types'

type Request = Input<'run'>

export type Choices = Pick<Request, 'question' | 'task' | 'depth' | 'cap'> &
  Partial<Pick<Request, 'folder' | 'files' | 'pasted' | 'skipClarifying'> & Pick<Request['reach'], 'web' | 'scholarly'>>

/** In a thread, whatever the choices leave open stays as its last run had it: one kept off the web stays off. */
export async function requestIn(workspace: Workspace, threadId: string | null, choices: Choices): Promise<Request> {
  const thread = threadId === null ? null : await workspace.call('getThread', { threadId })
  const last = thread?.reach
  const { files = [], folder = thread?.folder ?? null, skipClarifying = false, web, scholarly, ...asked } = choices
  // An audit's text may cite nothing but files, so Local only is no reason to refuse it.
  const staysLocal = asked.task?.kind === 'audit' && (await workspace.call('getSettings', undefined)).settings.localOnly
  return {
    ...asked,
    threadId,
    folder,
    picked: (folder === thread?.folder && thread.picked) || undefined,
    files,
    skipClarifying,
    reach: {
      documents: files.length > 0 || (choices.folder === undefined ? (last?.documents ?? false) : folder !== null),
      web: web ?? (!staysLocal && (last?.web ?? true)),
      scholarly: scholarly ?? last?.scholarly ?? false,
    },
  }
}
