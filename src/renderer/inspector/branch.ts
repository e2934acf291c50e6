import type { Input } from '@shared/contract/ipc'
import { call } from '../bridge/client'
import { openThread } from '../threads/threads-store'

export async function branchFrom(request: Input<'branchRun'>): Promise<void> {
  openThread((await call('branchRun', request)).threadId)
}
