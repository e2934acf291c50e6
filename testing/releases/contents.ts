import { resultOf } from '@shared/runs/result'
import { reportOf } from '@shared/table/report'
import type { Workspace } from '../../src/main/workspace/types'

/** What a user has in a data folder, as JSON. A later release may add fields to it, but lose or change none. */
export async function contentsOf(workspace: Workspace) {
  const { call } = workspace
  const threads = await Array.fromAsync(await call('listThreads', undefined), async ({ threadId }) => {
    const thread = await call('getThread', { threadId })
    return { ...thread, runs: await Array.fromAsync(thread.runIds, (runId) => runOf(workspace, threadId, runId)) }
  })
  const folders = await Array.fromAsync(await call('listFolders', undefined), async ({ folder }) => {
    const files = await call('listFiles', { folder })
    return { folder, files, keptOut: await Array.fromAsync(files, ({ path }) => call('isRemoved', { folder: path })) }
  })
  const notesIn = async (projectId: string | null) => ({
    notes: await call('listNotes', { projectId }),
    citingThreads: await call('countCitingThreads', { projectId }),
  })
  const projects = await Array.fromAsync(await call('listProjects', undefined), async (project) => {
    const { documents, visitedAt } = await call('getProjectContents', project)
    return { ...project, documents, visitedAt, ...(await notesIn(project.projectId)) }
  })
  const { settings, savedKeys } = await call('getSettings', undefined)
  const { consent, embedder, checking } = await call('getSearchModels', undefined)
  const servers = (await call('listMcpServers', undefined)).map(
    ({ status: _status, reason: _reason, ...server }) => server,
  )
  const work = { threads, folders, projects, ...(await notesIn(null)) }

  const ids = new Set(
    JSON.stringify(work)
      .match(/(?<="snapshotId":")\w+/g)
      ?.toSorted(),
  )
  const snapshots = await Array.fromAsync([...ids], async (snapshotId) => ({
    ...(await call('getSnapshot', { snapshotId })),
    annotations: await call('listAnnotations', { snapshotId }),
  }))
  const contents = { ...work, snapshots, settings, savedKeys, localModels: { consent, embedder, checking }, servers }
  return JSON.parse(JSON.stringify(contents)) as typeof contents
}

async function runOf(workspace: Workspace, threadId: string, runId: string) {
  const view = workspace.viewOf(runId)
  const { task, question, depth, reach, timeline, basis, drafts, edits } = view
  const { markdown: _, ...result } = resultOf(threadId, view, '')
  const { checkpoints } = await workspace.call('inspectRun', { runId })
  return {
    runId,
    kind: task.kind,
    task,
    question,
    depth,
    reach,
    steps: timeline.flatMap((entry) => (entry.type === 'step' ? entry.step.label : [])),
    dialogue: timeline.filter(({ type }) => type !== 'step'),
    calls: checkpoints.map(({ calls }) => calls.map(({ kind }) => kind)),
    basis,
    drafts,
    totals: (await workspace.call('getRunOutline', { runId }))?.totals.metrics,
    edits: edits.length,
    versions: edits,
    report: reportOf(view),
    result,
  }
}
