import { RefreshCw } from 'lucide-react'
import { reachesOut } from '@shared/depth'
import { REFRESH_REPORT } from '@shared/refresh/schema'
import { intentFor } from '../composer/intent-rules'

export const refreshIntent = intentFor('refresh', {
  icon: RefreshCw,
  field: 'Note',
  placeholder: 'Add any new files, or just send',
  needs: ['report'],
  takes: ['sources'],
  wantsChecker: true,
  explain: (reach) => (reachesOut(reach) ? 'The report’s pages are fetched, and its searches made, again.' : null),
  isReady: () => true,
  unspoken: () => REFRESH_REPORT,
  task: (_, shareDocuments) => ({ kind: 'refresh', shareDocuments }),
})
