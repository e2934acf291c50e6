import { z } from 'zod'

export const none = z.undefined()
export const id = z.string().min(1).max(100)
export const path = z.string().min(1).max(4096)
export const ofRun = z.object({ runId: id })
