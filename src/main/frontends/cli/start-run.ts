import type { Input } from '@shared/contract/ipc'
import type { Project } from '@shared/contract/projects'
import { isDoubt, sentencesOf } from '@shared/report/reading'
import type { Depth } from '@shared/runs/depth'
import { questionSchema } from '@shared/runs/prompts'
import { sitesSchema, splitSites } from '@shared/runs/sites'
import type { RunTask } from '@shared/runs/tasks'
import { EMPTY_RUN } from '@shared/runs/view'
import { requestIn } from '../../workspace/request'
import type { Workspace } from '../../workspace/types'
import { capOf, followRun, type FollowOptions } from './follow-run'
import { parseArgument } from './inputs'
import { findProject, findThread, findZotero, type ZoteroOptions } from './lookup'
import { EXIT, type ExitStatus, type JsonOption } from './output'
import { endWithResult } from './print-result'
import { withWorkspace } from './with-workspace'

/** What every command that starts a run takes. */
export interface RunOptions extends JsonOption, FollowOptions, ZoteroOptions {
  thread?: string
  folder?: string
  project?: string
  /** For a workspace that is apart from the user's projects: one's sources and instructions. */
  borrowed?: Pick<Project, 'sources' | 'instructions'>
  file?: string[]
  /** What was piped in to be audited. */
  pasted?: string
  /** A flagged sentence changes the exit status. */
  strict?: boolean
  depth: Depth
  web?: boolean
  scholarly?: boolean
  /** False lifts the thread's. */
  site?: string[] | false
}

export function namesDocuments({ folder, file, zotero, project, borrowed }: RunOptions): boolean {
  return (folder ?? file ?? zotero ?? project ?? borrowed) !== undefined
}

/** Starts a run, takes it as far as it can go, and prints its result. */
export function runAndPrint(typed: string, task: RunTask, options: RunOptions): Promise<ExitStatus> {
  const question = parseArgument(questionSchema, typed)
  return withWorkspace(async (workspace) => {
    const ids = await workspace.call('run', await requestOf(workspace, question, task, options))
    const view = await followRun(workspace, ids.runId, EMPTY_RUN, options)
    const status = await endWithResult(workspace, ids, view, options)
    const isFlagged = options.strict && sentencesOf(view.report?.blocks ?? []).some(isDoubt)
    return status === EXIT.done && isFlagged ? EXIT.doubts : status
  })
}

export async function requestOf(
  workspace: Workspace,
  question: string,
  task: RunTask,
  options: RunOptions,
): Promise<Input<'run'>> {
  const { thread, file: files, yes: skipClarifying, folder, depth, web, scholarly, pasted } = options
  const typedSites =
    options.site === false ? [] : options.site?.flatMap((site) => (site === '' ? site : splitSites(site)))
  const sites = parseArgument(sitesSchema.optional(), typedSites)
  const threadId = thread === undefined ? null : (await findThread(workspace, thread)).threadId
  const choices = { question, task, pasted, folder, files, skipClarifying, depth, web, scholarly, cap: capOf(options) }
  const project = options.project === undefined ? undefined : await findProject(workspace, options.project)
  const zotero = await findZotero(workspace, options)
  return requestIn(workspace, threadId, {
    ...choices,
    ...options.borrowed,
    ...(zotero.length > 0 && { sources: [...(options.borrowed?.sources ?? []), ...zotero] }),
    sites,
    projectId: project?.projectId,
    isFolderNamed: folder !== undefined,
  })
}
