// Finds what the user has named on the command line.
import { projectNamed, type Project } from '@shared/contract/projects'
import type { ThreadSummary } from '@shared/contract/threads'
import { sourceOfCollection, type ZoteroCollection, type ZoteroSource } from '@shared/contract/zotero'
import { UserError } from '@shared/errors'
import { shorten } from '@shared/format/words'
import type { Selection, Workspace } from '../../workspace/types'
import { commandLine, UsageError } from './output'
import { oneLine } from './terminal/text'

export interface RunIds {
  threadId: string
  runId: string
}

export async function findThread(workspace: Workspace, prefix: string): Promise<ThreadSummary> {
  const listing = `List them with: ${commandLine('threads')}`
  if (prefix === '') throw new UsageError(`The thread’s id is empty. ${listing}`)
  const threads = await workspace.call('listThreads', undefined)
  const matches = threads.filter(({ threadId }) => threadId.startsWith(prefix))
  const [thread] = matches
  if (!thread) throw new UserError(`No thread has the id "${prefix}". ${listing}`)
  if (matches.length === 1) return thread
  const choices = matches.map(({ threadId, title }) => `\n  ${threadId}  ${title}`).join('')
  throw new UserError(`Several ids begin with "${prefix}". Type more of the one that you mean:${choices}`)
}

export async function findLatestRun(workspace: Workspace, prefix: string): Promise<RunIds> {
  const { threadId } = await findThread(workspace, prefix)
  const { runIds } = await workspace.call('getThread', { threadId })
  return { threadId, runId: runIds.at(-1)! }
}

export async function findProject(workspace: Workspace, name: string): Promise<Project> {
  const project = projectNamed(await workspace.call('listProjects', undefined), name)
  if (project) return project
  throw new UserError(`No project is called "${name}". List them with: ${commandLine('projects')}`)
}

export interface ZoteroOptions {
  zotero?: string
  collection?: string[]
}

/** The collections that the options name or, if they name none, every library of the data folder. */
export async function findZotero(workspace: Workspace, { zotero, collection }: ZoteroOptions): Promise<ZoteroSource[]> {
  if (zotero === undefined && collection)
    throw new UsageError('--collection needs --zotero DIR, the Zotero data folder.')
  if (zotero === undefined) return []
  const { folder, collections } = await workspace.call('listZoteroCollections', { folder: zotero })
  const chosen = collection?.map((name) => named(collections, name))
  return (chosen ?? collections.filter(({ names }) => names.length === 1)).map((one) => sourceOfCollection(folder, one))
}

/** By its name, after as many of its parents' as it takes: "Methods", "Thesis/Methods". */
function named(collections: ZoteroCollection[], typed: string): ZoteroCollection {
  const plain = (text: string): string => text.trim().normalize().toLowerCase().replaceAll(' › ', '/')
  const matches = collections.filter(({ names }) =>
    names.some((_, from) => plain(names.slice(from).join('/')) === plain(typed)),
  )
  if (matches[0] && matches.length === 1) return matches[0]
  const choices = (matches.length > 0 ? matches : collections).map(({ names }) => `“${names.join('/')}”`).join(', ')
  const fault = matches.length > 0 ? 'Several Zotero collections are' : 'No Zotero collection is'
  throw new UserError(oneLine(`${fault} called “${typed}”. Choose from: ${shorten(choices, 1000)}`))
}

/** What a command that reads the library takes. */
export interface SourceOptions<Folder = string> extends ZoteroOptions {
  folder?: Folder
  project?: string
}

/** Null if the options name no source. */
export async function selectionOf(
  workspace: Workspace,
  options: SourceOptions<string | string[]>,
): Promise<Selection | null> {
  const [folder, ...others] = [options.folder ?? []].flat()
  const sources = [
    ...others.map((path) => ({ kind: 'folder', path }) as const),
    ...(await findZotero(workspace, options)),
  ]
  const project = options.project === undefined ? undefined : await findProject(workspace, options.project)
  return (folder ?? project ?? options.zotero) === undefined ? null : { folder, sources, project }
}
