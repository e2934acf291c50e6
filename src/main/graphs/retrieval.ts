import { countOf } from '@shared/words'
import type { Seeker } from '../library/judged-quotes'
import type { RunContext } from './context'

export function seekerOf({ library, signal }: RunContext): Seeker {
  return { search: library.search, signal }
}

export function describeHits(passages: { snapshotId: string }[]): string {
  if (passages.length === 0) return 'Nothing matched'
  const files = new Set(passages.map(({ snapshotId }) => snapshotId))
  return `${countOf(passages.length, 'passage')} in ${countOf(files.size, 'file')}`
}
