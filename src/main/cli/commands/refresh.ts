import { fetchesLinks } from '@shared/depth'
import { REFRESH_REPORT } from '@shared/refresh/schema'
import { EMPTY_RUN } from '@shared/run-view'
import type { ExitStatus } from '../exit'
import { findThread } from '../find-thread'
import { followRun } from '../follow-run'
import { endWithResult } from '../print-result'
import { requestOf, type RunOptions } from '../start-run'
import { withWorkspace } from '../with-workspace'

/** It looks where the report looked, whatever the thread's later turns did, unless the options say otherwise. */
export function run(thread: string, options: RunOptions): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const { threadId, reportRunId } = await findThread(workspace, thread)
    const { sharesDocuments } = await workspace.call('getThread', { threadId })
    const { reach: before } = reportRunId === null ? EMPTY_RUN : workspace.viewOf(reportRunId)
    const task = { kind: 'refresh', shareDocuments: options.shareDocuments ?? sharesDocuments } as const
    const request = await requestOf(workspace, REFRESH_REPORT, task, { ...options, thread })
    const namesDocuments = options.folder !== undefined || options.file !== undefined
    const reach = {
      documents: before.documents || namesDocuments,
      web: options.web ?? (!namesDocuments && before.web),
      scholarly: options.scholarly ?? (!namesDocuments && options.web !== false && before.scholarly),
      links: options.web ?? fetchesLinks(before),
    }
    const ids = await workspace.call('run', { ...request, reach })
    const view = await followRun(workspace, ids.runId, EMPTY_RUN, options)
    return endWithResult(workspace, ids, view, options)
  })
}
