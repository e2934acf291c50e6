import type { ThreadSummary } from '@shared/contract/threads'
import { UserError } from '@shared/errors'
import type { Database } from '../store/database'
import { findRun, runsOfThread, type Run } from '../store/runs/runs'
import { findThread } from '../store/runs/threads'

export function runOf(db: Database, runId: string): Run {
  const run = findRun(db, runId)
  if (run) return run
  throw new UserError('This research no longer exists. It may have been deleted.')
}

export function runsOf(db: Database, threadId: string): Run[] {
  const runs = runsOfThread(db, threadId)
  if (runs.length > 0) return runs
  throw noSuchThread(threadId)
}

export function threadOf(db: Database, threadId: string): ThreadSummary {
  const thread = findThread(db, threadId)
  if (thread) return thread
  throw noSuchThread(threadId)
}

function noSuchThread(threadId: string): UserError {
  return new UserError(`There is no thread ${threadId}. It may have been deleted.`)
}
