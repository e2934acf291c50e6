import { RefreshCw } from 'lucide-react'
import type { ReactElement } from 'react'
import { REFRESH_REPORT } from '@shared/refresh/schema'
import type { RunView } from '@shared/runs/view'
import type { Action } from '../bridge/hooks'
import { INTENTS } from '../composer/intents'
import { sendFollowUp } from '../composer/send'
import { useThreads } from '../threads/threads-store'
import { Button } from '../ui/button'
import { Tooltip } from '../ui/tooltip'

interface RefreshButtonProps {
  runId: string
  view: RunView
  attempt: Action['attempt']
}

/** Only a thread's latest report has one. It looks where that report looked. */
export function RefreshButton({ runId, view, attempt }: RefreshButtonProps): ReactElement | null {
  const thread = useThreads(({ threads }) => threads?.find(({ reportRunId }) => reportRunId === runId))
  if (!thread || thread.status === 'running' || thread.status === 'waiting') return null

  const start = (): Promise<void> =>
    sendFollowUp(thread.threadId, ({ sharesDocuments }) => ({
      question: REFRESH_REPORT,
      task: { kind: 'refresh', shareDocuments: sharesDocuments },
      depth: view.depth,
      reach: view.reach,
    }))

  return (
    <Tooltip content={INTENTS.refresh.meaning}>
      <Button variant="quiet" icon={RefreshCw} onClick={() => attempt(start)}>
        Refresh
      </Button>
    </Tooltip>
  )
}
