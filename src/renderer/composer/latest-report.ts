import type { Report } from '@shared/report'
import { viewOfOutline } from '@shared/run-outline'
import type { Thread } from '@shared/threads'
import { call } from '../bridge/client'

/** The one that a further question, an article or a refresh builds on. It need not be on screen. */
export async function latestReportOf(thread: Thread | null): Promise<Report | null> {
  const outline = thread?.reportRunId ? await call('getRunOutline', { runId: thread.reportRunId }) : null
  return outline && viewOfOutline(outline).report
}
