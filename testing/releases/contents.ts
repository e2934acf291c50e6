import { resultOf } from '@shared/result'
import type { Workspace } from '../../src/main/workspace/types'

/** What a user has in a data folder, as JSON. A later release may add fields to it, but lose or change none. */
export async function contentsOf({ call, viewOf }: Workspace) {
  const threads = []
  for (const { threadId, title, status, isPinned, updatedAt } of await call('listThreads', undefined)) {
    const runs = (await call('getThread', { threadId })).runIds.map((runId) => {
      const view = viewOf(runId)
      const { markdown: _, ...result } = resultOf(threadId, view, '')
      const steps = view.timeline.flatMap((entry) => (entry.type === 'step' ? entry.step.label : []))
      return { runId, kind: view.task.kind, question: view.question, steps, edits: view.edits.length, result }
    })
    threads.push({ threadId, title, status, isPinned, updatedAt, runs })
  }
  const { settings, savedKeys } = await call('getSettings', undefined)
  const folders = []
  for (const { folder } of await call('listFolders', undefined))
    folders.push({ folder, files: await call('listFiles', { folder }) })
  const servers = (await call('listMcpServers', undefined)).map(({ name, target, hasSecrets }) => ({
    name,
    target,
    hasSecrets,
  }))
  const contents = { threads, folders, settings, savedKeys, servers }
  return JSON.parse(JSON.stringify(contents)) as typeof contents
}
