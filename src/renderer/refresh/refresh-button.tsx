import { RefreshCw } from 'lucide-react'
import type { ReactElement } from 'react'
import { REFRESH_REPORT } from '@shared/refresh/schema'
import type { RunView } from '@shared/run-view'
import { call } from '../bridge/client'
import { INTENTS } from '../composer/intents'
import { withoutWeb } from '../composer/scope'
import { useSettings } from '../settings/settings-store'
import { useThreads } from '../threads/threads-store'
import { Button } from '../ui/button'
import { Tooltip } from '../ui/tooltip'

interface RefreshButtonProps {
  runId: string
  view: RunView
  attempt: (action: () => Promise<unknown>) => void
}

/** Only a thread's latest report has one. It looks where that report looked. */
export function RefreshButton({ runId, view, attempt }: RefreshButtonProps): ReactElement | null {
  const thread = useThreads(({ threads }) => threads?.find(({ reportRunId }) => reportRunId === runId))
  const isLocalOnly = useSettings((settings) => settings.view?.settings.localOnly ?? false)
  if (!thread || thread.status === 'running' || thread.status === 'waiting') return null

  async function start(threadId: string): Promise<void> {
    const { folder, picked, sharesDocuments } = await call('getThread', { threadId })
    const { depth, reach } = isLocalOnly ? withoutWeb(view) : view
    await call('run', {
      threadId,
      question: REFRESH_REPORT,
      task: { kind: 'refresh', shareDocuments: sharesDocuments },
      folder,
      picked: picked ?? undefined,
      files: [],
      skipClarifying: true,
      depth,
      reach,
    })
  }

  return (
    <Tooltip content={INTENTS.refresh.meaning}>
      <Button variant="quiet" icon={RefreshCw} onClick={() => attempt(() => start(thread.threadId))}>
        Refresh
      </Button>
    </Tooltip>
  )
}
