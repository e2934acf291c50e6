import { countOf, shorten } from '@shared/format/words'
import type { Citation } from '@shared/report/schema'
import type { Library } from '../library/library'
import { ModelUnavailableError } from '../models/chat'
import type { Database } from '../store/database'
import { copiesOfRun } from '../store/runs/sources'

type Copy = Pick<Citation, 'source' | 'name'> & { snapshotId: string | null }

interface Parts {
  db: Database
  library: Library
}

/**
 * A thread keeps its copy of a forgotten file, for its citations or for an unfinished run. What a model made of a
 * passage may be anywhere in that run, so it makes no further call.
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
