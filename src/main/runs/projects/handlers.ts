import { resolve } from 'node:path'
import { keyOf, type DocumentSource } from '@shared/contract/document-sources'
import type { Handlers } from '@shared/contract/ipc'
import { projectNamed, type Project, type projectCalls } from '@shared/contract/projects'
import { UserError } from '@shared/errors'
import { inspectPath, problemWithListing } from '../../library/files/walk'
import type { Host } from '../../platform/host'
import { write } from '../../store/database'
import { abandonedFolders, filesAt } from '../../store/library/folders'
import { blobOf } from '../../store/library/snapshots'
import { copyTags } from '../../store/library/tags'
import { countNotes } from '../../store/notes'
import {
  deleteProject,
  deleteProjectSource,
  idsOfThreadsIn,
  idsOfThreadsMovedOut,
  listProjects,
  projectOf,
  saveProject,
  saveProjectSource,
} from '../../store/projects'
import { findThread, setProject } from '../../store/runs/threads'
import { threadOf } from '../find'
import type { ServiceFinder } from '../services'
import type { Trash, TrashParts } from '../threads/trash'
import { homeHandlers } from './home'

type OnDisk = Exclude<DocumentSource, { kind: 'page' }>

export interface ProjectParts extends TrashParts {
  host: Pick<Host, 'now' | 'newId'>
  services: ServiceFinder
  /** Aborts when the workspace closes. */
  signal: AbortSignal
}

export function projectHandlers(parts: ProjectParts, trash: Trash): Handlers<keyof typeof projectCalls> {
  const { db, host, library, signal, onChange } = parts

  function save(project: Project): Project {
    write(db, () => {
      const twin = projectNamed(listProjects(db), project.name)
      if (twin && twin.projectId !== project.projectId)
        throw new UserError(`There is a project called “${twin.name}” already. Choose another name.`)
      saveProject(db, project)
    })
    onChange()
    return project
  }

  async function add(projectId: string, sources: OnDisk[]): Promise<undefined> {
    await library.admit(
      null,
      sources.map(({ path }) => path),
    )
    write(db, () => {
      projectOf(db, projectId)
      for (const source of sources) {
        library.folders.add(source, false)
        saveProjectSource(db, projectId, source)
      }
    })
    onChange()
  }

  async function remove(projectId: string, sources: DocumentSource[]): Promise<undefined> {
    await library.erase(() => {
      for (const source of sources) deleteProjectSource(db, projectId, source)
      onChange()
    })
    library.folders.announce()
  }

  return {
    ...homeHandlers(parts),

    listProjects: () => listProjects(db),

    createProject: ({ name, instructions = '' }) => save({ projectId: host.newId(), name, instructions, sources: [] }),

    changeProject({ projectId, name, instructions }) {
      const project = projectOf(db, projectId)
      save({ ...project, name: name ?? project.name, instructions: instructions ?? project.instructions })
    },

    addProjectPaths: async ({ projectId, paths }) => add(projectId, await Promise.all(paths.map(sourceAt))),

    addProjectZotero: ({ projectId, sources }) =>
      add(
        projectId,
        sources.map((source) => ({ ...source, path: resolve(source.path) })),
      ),

    async saveProjectPage({ projectId, url }) {
      const { web } = await parts.services.forRun({ documents: false, web: false, scholarly: false, links: true }, true)
      const page = await web.fetch(url, signal)
      if (!page.ok) throw new UserError(`${url} could not be saved. ${page.reason}`)
      const source = { kind: 'page', url: page.url, savedAt: host.now().toISOString() } as const
      const earlier = projectOf(db, projectId).sources.filter((one) => one.kind === 'page' && one.url === page.url)
      await library.savePage(source, page, () => saveProjectSource(db, projectId, source))
      const copyOf = (saved: DocumentSource): string =>
        filesAt(db, page.url).find(({ folder }) => folder === keyOf(saved))?.snapshotId ?? ''
      for (const one of earlier) copyTags(db, blobOf(db, copyOf(one)) ?? '', page.url, copyOf(source))
      onChange()
      if (earlier.length > 0)
        await remove(
          projectId,
          earlier.filter((one) => keyOf(one) !== keyOf(source)),
        )
    },

    removeProjectSource: ({ projectId, source }) => remove(projectId, [source]),

    moveThread({ threadId, projectId }) {
      parts.runner.recoverOrphans()
      if (['running', 'waiting'].includes(threadOf(db, threadId).status))
        throw new UserError('This thread is still working on a question. Finish or stop that one, then move it.')
      setProject(db, threadId, projectId && projectOf(db, projectId).projectId)
      onChange()
    },

    async searchProject({ projectId, query, limit }) {
      const { sources } = projectOf(db, projectId)
      return { hits: await library.searchIn({ sources }, query, limit), notes: library.search.notes() }
    },

    previewDeletion({ projectId }) {
      const { sources } = projectOf(db, projectId)
      const unused = new Set(abandonedFolders(db, projectId))
      return {
        threads: idsOfThreadsIn(db, projectId).filter((id) => findThread(db, id)).length,
        movedOut: idsOfThreadsMovedOut(db, projectId).length,
        notes: countNotes(db, projectId),
        erased: sources.filter((source) => unused.has(keyOf(source))),
        kept: sources.filter((source) => !unused.has(keyOf(source))),
      }
    },

    deleteProject({ projectId }) {
      projectOf(db, projectId)
      return trash.erase(idsOfThreadsIn(db, projectId), () => deleteProject(db, projectId))
    },
  }
}

/** An empty folder will do, since it may yet be filled. */
async function sourceAt(path: string): Promise<OnDisk> {
  const { kind, problem: ofFile } = await inspectPath(path)
  const problem = kind === 'folder' ? await problemWithListing(path) : ofFile
  if (problem !== null) throw new UserError(`${path} cannot be used. ${problem}`)
  return { kind, path: resolve(path) }
}
