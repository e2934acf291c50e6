import type { Prompt } from '@shared/prompts'
import { isFinished, isStopped, openPromptOf, type RunView } from '@shared/run-view'
import { KINDS } from '@shared/tasks'
import type { Thread } from '@shared/threads'

interface InRun {
  threadId: string
  runId: string
}

/** What sending does now. */
export type ComposerMode =
  | { kind: 'start' }
  /** The run takes no steering. The next question can be typed meanwhile, but not sent. */
  | ({ kind: 'answering' } & InRun)
  /** A tool call is allowed or declined on its card, and no words will do. */
  | ({ kind: 'approving' } & InRun)
  | ({ kind: 'reply'; prompt: Prompt } & InRun)
  | ({ kind: 'running'; isHurried: boolean } & InRun)

/** `view` is of the thread's latest run, and null until that has loaded. */
export function modeOf({ threadId, runIds, task, status: savedStatus }: Thread, view: RunView | null): ComposerMode {
  const run = { threadId, runId: runIds.at(-1) ?? '' }
  const prompt = view && openPromptOf(view)
  if (prompt) return prompt.kind === 'tool' ? { kind: 'approving', ...run } : { kind: 'reply', prompt, ...run }
  const status = view?.status ?? savedStatus
  if (isFinished(status) || isStopped(status)) return { kind: 'start' }
  if (!KINDS[task.kind].takesSteering) return { kind: 'answering', ...run }
  return { kind: 'running', isHurried: view?.isHurried ?? false, ...run }
}
