import { resultOf } from '@shared/runs/result'
import type { Workspace } from '../../src/main/workspace/types'

/** What a user has in a data folder, as JSON. A later release may add fields to it, but lose or change none. */
export async function contentsOf(workspace: Workspace) {
  const threads = []
  for (const { threadId, title, status, isPinned, updatedAt } of await workspace.call('listThreads', undefined)) {
    const runs = (await workspace.call('getThread', { threadId })).runIds.map((runId) => {
      const view = workspace.viewOf(runId)
      const { markdown: _, ...result } = resultOf(threadId, view, '')
      const steps = view.timeline.flatMap((entry) => (entry.type === 'step' ? entry.step.label : []))
      return { runId, kind: view.task.kind, question: view.question, steps, edits: view.edits.length, result }
    })
    threads.push({ threadId, title, status, isPinned, updatedAt, runs })
  }
  const { settings, savedKeys } = await workspace.call('getSettings', undefined)
  const folders = []
  for (const { folder } of await workspace.call('listFolders', undefined))
    folders.push({ folder, files: await workspace.call('listFiles', { folder }) })
  const servers = (await workspace.call('listMcpServers', undefined)).map(({ name, target, hasSecrets }) => ({
    name,
    target,
    hasSecrets,
  }))
  const contents = { threads, folders, settings, savedKeys, servers }
  return JSON.parse(JSON.stringify(contents)) as typeof contents
}
