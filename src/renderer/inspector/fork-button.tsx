import { GitBranch } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Input } from '@shared/contract/ipc'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { openThread } from '../threads/threads-store'
import { Button } from '../ui/button'
import { ErrorNotice } from '../ui/notice'

/** Starts a thread that waits at this run's brief. */
export function ForkButton({ runId }: { runId: string }): ReactElement {
  const { attempt, error } = useAction()
  return (
    <div>
      <Button icon={GitBranch} onClick={() => attempt(() => forkFrom({ runId, checkpointId: null }))}>
        Branch from here
      </Button>
      <ErrorNotice message={error} />
    </div>
  )
}

export async function forkFrom(request: Input<'forkRun'>): Promise<void> {
  openThread((await call('forkRun', request)).threadId)
}
