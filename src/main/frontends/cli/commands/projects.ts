import { locationOf } from '@shared/contract/document-sources'
import { describeDeletion, describeKept, type Project } from '@shared/contract/projects'
import { UserError } from '@shared/errors'
import { countOf } from '@shared/format/words'
import { speltOnDisk } from '../../../platform/paths'
import type { Workspace } from '../../../workspace/types'
import { findProject, findThread, findZotero, type ZoteroOptions } from '../lookup'
import { commandLine, EXIT, print, printJson, tell, tellOfSetAside, type ExitStatus, type JsonOption } from '../output'
import { oneLine } from '../terminal/text'
import { withWorkspace } from '../with-workspace'

interface Changes extends JsonOption, ZoteroOptions {
  name?: string
  instructions?: string
  folder?: string[]
  file?: string[]
  page?: string[]
  remove?: string[]
}

export function list({ json }: JsonOption): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const projects = await describeAll(workspace)
    if (json) await printJson({ projects })
    else if (projects.length > 0) await print(projects.map(render).join('\n\n'))
    else tell(`There are no projects yet. Make one with: ${commandLine('projects create NAME --folder DIR')}`)
    return EXIT.done
  })
}

export function create(name: string, changes: Changes): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const project = await workspace.call('createProject', { name, instructions: changes.instructions })
    await addSources(workspace, project, changes).catch((error: unknown) => {
      tell(`The project was made, but lacks a source. Add that with: ${commandLine('projects change')}`)
      throw error
    })
    return show(workspace, project, changes)
  })
}

export function change(typed: string, changes: Changes): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const project = await findProject(workspace, typed)
    const { projectId } = project
    const removed = (changes.remove ?? []).map((location) => {
      const source = project.sources.find(
        (one) =>
          [location, speltOnDisk(location)].includes(locationOf(one)) ||
          (one.kind === 'zotero' && one.name === location),
      )
      if (source) return source
      throw new UserError(`${location} is not a source of this project. List them with: ${commandLine('projects')}`)
    })
    await workspace.call('changeProject', { projectId, name: changes.name, instructions: changes.instructions })
    await addSources(workspace, project, changes)
    for (const source of removed) await workspace.call('removeProjectSource', { projectId, source })
    return show(workspace, project, changes)
  })
}

export function move(thread: string, name: string | undefined, { json }: JsonOption): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const { threadId, title } = await findThread(workspace, thread)
    const project = name === undefined ? null : await findProject(workspace, name)
    await workspace.call('moveThread', { threadId, projectId: project?.projectId ?? null })
    const words = oneLine(`“${title}” is now in ${project ? `“${project.name}”` : 'no project'}.`)
    await (json ? printJson({ threadId, project: project?.name ?? null }) : print(words))
    return EXIT.done
  })
}

/** Without `yes` it only says what would be erased. */
export function remove(typed: string, { json, yes = false }: JsonOption & { yes?: boolean }): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const { projectId, name } = await findProject(workspace, typed)
    const deletion = await workspace.call('previewDeletion', { projectId })
    const lines = [
      `Deleting “${name}” erases, for good:`,
      ...describeDeletion(deletion).map((line) => `- ${line}`),
      ...describeKept(deletion),
    ]
    if (!json) await print(lines.map(oneLine).join('\n'))
    if (yes) await workspace.call('deleteProject', { projectId })
    if (json) await printJson({ name, ...deletion, deleted: yes })
    tell(yes ? 'Deleted.' : 'Nothing has been deleted yet. To go ahead, add --yes.')
    if (yes) tellOfSetAside(await workspace.setAside())
    return yes ? EXIT.done : EXIT.waiting
  })
}

async function addSources(workspace: Workspace, { projectId }: Project, changes: Changes): Promise<void> {
  const { folder = [], file = [], page = [] } = changes
  const sources = await findZotero(workspace, changes)
  await workspace.call('addProjectPaths', { projectId, paths: [...folder, ...file] })
  await workspace.call('addProjectZotero', { projectId, sources })
  for (const url of page) await workspace.call('saveProjectPage', { projectId, url })
}

type Described = Project & { threadIds: string[] }

async function describeAll(workspace: Workspace): Promise<Described[]> {
  const threads = await workspace.call('listThreads', undefined)
  return (await workspace.call('listProjects', undefined)).map((project) => ({
    ...project,
    threadIds: threads.flatMap(({ threadId, projectId }) => (projectId === project.projectId ? threadId : [])),
  }))
}

async function show(workspace: Workspace, { projectId }: Project, { json }: JsonOption): Promise<ExitStatus> {
  for (const project of await describeAll(workspace))
    if (project.projectId === projectId) await (json ? printJson(project) : print(render(project)))
  return EXIT.done
}

function render({ name, instructions, sources, threadIds }: Described): string {
  return [
    `${name} · ${countOf(threadIds.length, 'thread')}`,
    ...sources.map(locationOf),
    ...(instructions ? [`Instructions: ${instructions}`] : []),
  ]
    .map(oneLine)
    .join('\n  ')
}
