import type { Input } from '@shared/ipc'
import { call } from '../bridge/client'
import { openThread } from '../threads/threads-store'

export async function branchFrom(request: Input<'branchRun'>): Promise<void> {
  openThread((await call('branchRun', request)).threadId)
}
