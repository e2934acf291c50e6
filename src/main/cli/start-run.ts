import type { Depth } from '@shared/depth'
import type { Input } from '@shared/ipc'
import { questionSchema } from '@shared/prompts'
import { EMPTY_RUN } from '@shared/run-view'
import type { RunTask } from '@shared/tasks'
import type { Workspace } from '../workspace/types'
import { parseArgument } from './arguments'
import { capOf } from './cap'
import type { ExitStatus } from './exit'
import { findThread } from './find-thread'
import { type FollowOptions, followRun } from './follow-run'
import type { JsonOption } from './output'
import { exitStatusOf, printResult } from './print-result'
import { withWorkspace } from './with-workspace'

/** What every command that starts a run takes. */
export interface RunOptions extends JsonOption, FollowOptions {
  thread?: string
  folder?: string
  file?: string[]
  depth: Depth
  web?: boolean
  scholarly?: boolean
}

/** Starts a run, takes it as far as it can go, and prints its result. */
export function runAndPrint(typed: string, task: RunTask, options: RunOptions): Promise<ExitStatus> {
  const question = parseArgument(questionSchema, typed)
  return withWorkspace(async (workspace) => {
    const ids = await workspace.call('run', await requestOf(workspace, question, task, options))
    const view = await followRun(workspace, ids.runId, EMPTY_RUN, options)
    await printResult(workspace, ids, view, options)
    return exitStatusOf(view)
  })
}

/** In a thread, whatever the options leave open stays as its last run had it: one kept off the web stays off. */
export async function requestOf(
  workspace: Workspace,
  question: string,
  task: RunTask,
  options: RunOptions,
): Promise<Input<'run'>> {
  const thread =
    options.thread === undefined ? null : await workspace.call('getThread', await findThread(workspace, options.thread))
  const { file: files = [], folder = thread?.folder ?? null, depth } = options
  return {
    threadId: thread?.threadId ?? null,
    question,
    task,
    folder,
    picked: (folder === thread?.folder && thread.picked) || undefined,
    files,
    skipClarifying: options.yes ?? false,
    depth,
    reach: {
      documents: options.folder !== undefined || files.length > 0 || (thread?.reach.documents ?? false),
      web: options.web ?? thread?.reach.web ?? true,
      scholarly: options.scholarly ?? thread?.reach.scholarly ?? false,
    },
    cap: capOf(options),
  }
}
