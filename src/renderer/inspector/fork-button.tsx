import { GitBranch } from 'lucide-react'
import type { ReactElement } from 'react'
import { useAction } from '../bridge/hooks'
import { Button } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import { branchFrom } from './branch'

/** Starts a thread that waits at this run's brief. */
export function BranchButton({ runId }: { runId: string }): ReactElement {
  const { attempt, error } = useAction()
  return (
    <div>
      <Button icon={GitBranch} onClick={() => attempt(() => branchFrom({ runId, checkpointId: null }))}>
        Branch from here
      </Button>
      <ErrorNotice message={error} />
    </div>
  )
}
