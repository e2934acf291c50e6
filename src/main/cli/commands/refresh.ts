import { REFRESH_REPORT } from '@shared/refresh/schema'
import { fetchesLinks } from '@shared/runs/depth'
import { EMPTY_RUN } from '@shared/runs/view'
import { findThread } from '../../frontends/cli/find-thread'
import { followRun } from '../../frontends/cli/follow-run'
import { endWithResult } from '../../frontends/cli/print-result'
import { requestOf, type RunOptions } from '../../frontends/cli/start-run'
import { withWorkspace } from '../../frontends/cli/with-workspace'
import type { ExitStatus } from '../exit'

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
