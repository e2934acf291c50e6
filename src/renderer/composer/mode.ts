import type { Thread } from '@shared/contract/threads'
import type { Prompt } from '@shared/runs/prompts'
import { KINDS } from '@shared/runs/tasks'
import { isFinished, isStopped, openPromptOf, type RunView } from '@shared/runs/view'
import type { Intent } from './unsent-store'

interface InRun {
  threadId: string
  runId: string
}

/** What sending does now. A new question leaves a `stopped` run behind for good. */
export type ComposerMode =
  | { kind: 'start'; stopped?: InRun }
  /** The message resumes a stopped run. */
  | ({ kind: 'stopped' } & InRun)
  /** The run takes no steering. The next question can be typed meanwhile, but not sent. */
  | ({ kind: 'answering' } & InRun)
  /** A tool call is allowed or declined on its card, and no words will do. */
  | ({ kind: 'approving' } & InRun)
  | ({ kind: 'reply'; prompt: Prompt } & InRun)
  | ({ kind: 'running'; isHurried: boolean } & InRun)

/** `view` is of the thread's latest run, and null until that has loaded. `intent` is the kind of work, if the user has chosen one. */
export function modeOf(
  { threadId, runIds, task, status: savedStatus }: Thread,
  view: RunView | null,
  intent: Intent | null,
): ComposerMode {
  const run = { threadId, runId: runIds.at(-1) ?? '' }
  const prompt = view && openPromptOf(view)
  if (prompt) return prompt.kind === 'tool' ? { kind: 'approving', ...run } : { kind: 'reply', prompt, ...run }
  const status = view?.status ?? savedStatus
  const { isTurn, takesSteering } = KINDS[task.kind]
  if (isFinished(status) || (isStopped(status) && isTurn)) return { kind: 'start' }
  if (isStopped(status))
    return takesSteering && intent === null ? { kind: 'stopped', ...run } : { kind: 'start', stopped: run }
  if (!takesSteering) return { kind: 'answering', ...run }
  return { kind: 'running', isHurried: view?.isHurried ?? false, ...run }
}
