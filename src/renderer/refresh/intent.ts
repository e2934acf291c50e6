import { RefreshCw } from 'lucide-react'
import { REFRESH_REPORT } from '@shared/refresh/schema'
import { isQuotesOnly } from '@shared/report/reading'
import { reachesOut } from '@shared/runs/depth'
import { intentFor } from '../composer/intent-rules'
import { latestReportOf } from '../composer/latest-report'

export const refreshIntent = intentFor('refresh', {
  icon: RefreshCw,
  field: 'Note',
  placeholder: 'Add any new files, or just send',
  needs: ['report'],
  takes: ['sources'],
  async wantsChecker(thread) {
    const report = await latestReportOf(thread)
    return report !== null && !isQuotesOnly(report)
  },
  explain: (reach) => (reachesOut(reach) ? 'The report’s pages are fetched, and its searches made, again.' : null),
  isReady: () => true,
  unspoken: () => REFRESH_REPORT,
  task: (_, shareDocuments) => ({ kind: 'refresh', shareDocuments }),
})
