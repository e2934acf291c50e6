import type { Input } from '@shared/contract/ipc'
import type { Thread } from '@shared/contract/threads'
import { REFRESH_REPORT } from '@shared/refresh/schema'
import type { Reach } from '@shared/runs/depth'
import type { Prompt, Reply } from '@shared/runs/prompts'
import { call } from '../bridge/client'
import { useSettings } from '../settings/settings-store'
import { columnDraftsOf, columnsOf } from '../table/column-drafts'
import { openThread, unsentKeyOf, useThreads } from '../threads/threads-store'
import { INTENTS } from './intents'
import { pickOf, tickedOutOf, withoutWeb, type Scope } from './scope'
import { changeUnsent, discardUnsent, editedBriefOf, unsentOf, type Intent, type Unsent } from './unsent-store'

// What was typed is cleared only once it has been accepted, so a refusal loses nothing.

type Sources = Pick<Input<'run'>, 'folder' | 'sources' | 'picked' | 'tickedOut' | 'files' | 'reach'>

export async function sendQuestion(thread: Thread | null, intent: Intent, { depth, reach }: Scope): Promise<void> {
  const [threadId, key] = [thread?.threadId ?? null, unsentKeyOf(thread)]
  const projectId = useThreads.getState().openProjectId
  const unsent = unsentOf(key)
  const { takes, task, defaultQuestion, request } = INTENTS[intent]
  // An article from a report reads nothing new, so what was added waits for the next question.
  const isHeld = thread !== null && !takes.includes('sources')
  const started = await call('run', {
    ...(isHeld ? ownSources(thread, thread.reach) : chosenSources(unsent, thread, reach)),
    threadId,
    projectId: projectId ?? undefined,
    task: task(unsent, thread?.sharesDocuments ?? false),
    skipClarifying: false,
    question: unsent.text.trim() === '' ? ((await defaultQuestion?.(thread)) ?? '') : unsent.text,
    depth: takes.includes('depth') ? depth : 'standard',
    ...request?.(unsent),
  })

  const text = typedSince(key, unsent.text)
  if (!isHeld) discardUnsent(key)
  if (isHeld || text !== '') changeUnsent(started.threadId, { text, intent: null })
  // The first run takes a moment to start, in which the user may have gone elsewhere.
  const { openThreadId, showsLibrary, openProjectId } = useThreads.getState()
  if (openThreadId === threadId && openProjectId === projectId && !showsLibrary) openThread(started.threadId)
}

/** Starts a run from a button, on the thread's own sources. Whatever is in the composer stays there. */
export async function sendFollowUp(
  threadId: string,
  requestFor: (thread: Thread) => Pick<Input<'run'>, 'question' | 'task' | 'depth' | 'reach'>,
): Promise<void> {
  const thread = await call('getThread', { threadId })
  const { reach, ...request } = requestFor(thread)
  await call('run', { ...request, ...ownSources(thread, reach), threadId, skipClarifying: true })
}

/** `depth` and `reach` are those of the report's run. */
export function sendRefresh(threadId: string, { depth, reach }: Scope): Promise<void> {
  return sendFollowUp(threadId, ({ sharesDocuments }) => ({
    question: REFRESH_REPORT,
    task: { kind: 'refresh', shareDocuments: sharesDocuments },
    depth,
    reach,
  }))
}

/** Feedback goes with the brief or the columns as they stand, the user's edits included. */
export async function sendTypedReply(threadId: string, runId: string, prompt: Prompt): Promise<void> {
  const unsent = unsentOf(threadId)
  const { text } = unsent
  const brief = prompt.kind === 'brief' ? (editedBriefOf(unsent, runId, prompt) ?? prompt.brief) : undefined
  const feedback = {
    brief: brief && {
      goal: brief.goal,
      questions: brief.questions.filter((question) => question.trim() !== ''),
      shape: brief.shape,
    },
    columns: prompt.kind === 'columns' ? columnsOf(columnDraftsOf(unsent, runId, prompt)) : undefined,
  }
  await sendReply(
    runId,
    prompt,
    prompt.kind === 'clarify' ? { kind: 'answer', text } : { kind: 'feedback', text, ...feedback },
  )
  changeUnsent(threadId, { text: typedSince(threadId, text), briefEdit: null, columnsEdit: null })
}

/** With nothing typed, it only resumes. */
export async function resumeWithMessage(threadId: string, runId: string): Promise<void> {
  const { text } = unsentOf(threadId)
  await call('resume', { runId, answer: null, quotesOnly: false, message: text.trim() || undefined })
  changeUnsent(threadId, { text: typedSince(threadId, text) })
}

export async function sendSteering(threadId: string, runId: string): Promise<void> {
  const { text } = unsentOf(threadId)
  await call('steer', { runId, text })
  changeUnsent(threadId, { text: typedSince(threadId, text) })
}

export async function sendReply(runId: string, prompt: Prompt, reply: Reply): Promise<void> {
  await call('resume', { runId, answer: { promptId: prompt.id, reply }, quotesOnly: false })
}

function chosenSources(unsent: Unsent, thread: Thread | null, reach: Reach): Sources {
  const files = unsent.files.map(({ path }) => path)
  return {
    folder: thread?.folder ?? unsent.folder,
    sources: thread?.sources,
    picked: pickOf(unsent, thread) ?? undefined,
    tickedOut: tickedOutOf(unsent, thread),
    files,
    reach,
  }
}

/** The user is shown no switch for the web here, so under Local only it is turned off for them. */
function ownSources({ folder, sources, picked, tickedOut }: Thread, reach: Reach): Sources {
  const isLocalOnly = useSettings.getState().view?.settings.localOnly
  return {
    folder,
    sources,
    picked: picked ?? undefined,
    tickedOut,
    files: [],
    reach: isLocalOnly ? withoutWeb(reach) : reach,
  }
}

/** What the user went on to type while `sent` was on its way. */
function typedSince(threadId: string | null, sent: string): string {
  const { text } = unsentOf(threadId)
  return text.startsWith(sent) ? text.slice(sent.length).trimStart() : text
}
