import type { Prompt, Reply } from '@shared/prompts'
import type { Thread } from '@shared/threads'
import { call } from '../bridge/client'
import { openThread } from '../threads/threads-store'
import { pickOf, type Scope } from './scope'
import { changeUnsent, discardUnsent, unsentOf } from './unsent-store'

// What was typed is cleared only once it has been accepted, so a refusal loses nothing.

export async function sendQuestion(thread: Thread | null, scope: Scope): Promise<void> {
  const threadId = thread?.threadId ?? null
  const unsent = unsentOf(threadId)
  const { text, folder, files } = unsent
  const started = await call('run', {
    threadId,
    question: text,
    folder: thread?.folder ?? folder,
    picked: pickOf(unsent, thread) ?? undefined,
    files: files.map((file) => file.path),
    skipClarifying: false,
    ...scope,
  })
  discardUnsent(threadId)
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
