import type { Prompt, Reply } from '@shared/prompts'
import type { Thread } from '@shared/threads'
import { call } from '../bridge/client'
import { openThread } from '../threads/threads-store'
import { type Intent, INTENTS } from './intents'
import { pickOf, type Scope } from './scope'
import { changeUnsent, discardUnsent, unsentOf } from './unsent-store'

// What was typed is cleared only once it has been accepted, so a refusal loses nothing.

export async function sendQuestion(thread: Thread | null, intent: Intent, { depth, reach }: Scope): Promise<void> {
  const threadId = thread?.threadId ?? null
  const unsent = unsentOf(threadId)
  const { takes, task, unspoken, request } = INTENTS[intent]
  const { text, folder, files } = unsent
  // An article from a report reads nothing new, so what was added waits for the next question.
  const isHeld = thread !== null && !takes.includes('sources')
  const sources = isHeld
    ? { folder: thread.folder, picked: thread.picked, files: [], reach: thread.reach }
    : { folder: thread?.folder ?? folder, picked: pickOf(unsent, thread), files: files.map(({ path }) => path), reach }
  const started = await call('run', {
    ...sources,
    picked: sources.picked ?? undefined,
    threadId,
    task: task(unsent, thread?.sharesDocuments ?? false),
    skipClarifying: false,
    question: text.trim() === '' ? ((await unspoken?.(thread)) ?? '') : text,
    depth: takes.includes('depth') ? depth : 'standard',
    ...request?.(unsent),
  })
  if (isHeld) changeUnsent(threadId, { text: '', intent: null })
  else discardUnsent(threadId)
  openThread(started.threadId)
}

export async function sendTypedReply(threadId: string, runId: string, prompt: Prompt): Promise<void> {
  const kind = prompt.kind === 'clarify' ? 'answer' : 'feedback'
  await sendReply(runId, prompt, { kind, text: unsentOf(threadId).text })
  changeUnsent(threadId, { text: '', briefEdit: null })
}

export async function sendSteering(threadId: string, runId: string): Promise<void> {
  await call('steer', { runId, text: unsentOf(threadId).text })
  changeUnsent(threadId, { text: '' })
}

export async function sendReply(runId: string, prompt: Prompt, reply: Reply): Promise<void> {
  await call('resume', { runId, answer: { promptId: prompt.id, reply }, quotesOnly: false })
}
