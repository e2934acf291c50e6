import type { Thread } from '@shared/contract/threads'
import type { Report } from '@shared/report/schema'
import { viewOfOutline } from '@shared/run-outline'
import { call } from '../bridge/client'

/** The one that a further question, an article or a refresh builds on. It need not be on screen. */
export async function latestReportOf(thread: Thread | null): Promise<Report | null> {
  const outline = thread?.reportRunId ? await call('getRunOutline', { runId: thread.reportRunId }) : null
  return outline && viewOfOutline(outline).report
}
