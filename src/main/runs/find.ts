import type { ThreadSummary } from '@shared/contract/threads'
import { UserError } from '@shared/errors'
import { countOf, shorten } from '@shared/format/words'
import type { Citation } from '@shared/report/schema'
import type { Library } from '../library/library'
import { ModelUnavailableError } from '../models/chat'
import type { Database } from '../store/database'
import { findRun, runsOfThread, type Run } from '../store/runs/runs'
import { copiesOfRun } from '../store/runs/sources'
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

type Copy = Pick<Citation, 'source' | 'name'> & { snapshotId: string | null }

interface Parts {
  db: Database
  library: Library
}

/**
 * Refuses to continue a run that holds a file which the user has since forgotten. The thread keeps its copy for
 * citations, but any later prompt of that run could repeat the file's text.
 */
export function refuseForgotten({ db, library }: Parts, runId: string): void {
  refuseCopies(library, copiesOfRun(db, runId))
}

export function refuseCopies(library: Library, copies: Copy[]): void {
  const [first, ...others] = new Map(
    copies.filter(library.exclusions.byCopy()).map((copy) => [copy.source, copy]),
  ).values()
  if (!first) return
  const rest = others.length > 0 ? ` and ${countOf(others.length, 'other file')}` : ''
  throw new ModelUnavailableError(
    `This rests on ${shorten(first.name, 120)}${rest}, which you forgot or removed, so none of it goes to a model. ` +
      'Ask the question anew, or restore that in the library or with “footnote forget --undo”.',
  )
}

export function holdsForgotten({ db, library }: Parts, runId: string): boolean {
  return copiesOfRun(db, runId).some(library.exclusions.byCopy())
}
