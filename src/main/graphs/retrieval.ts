import { countOf } from '@shared/format/words'
import type { RunContext } from '../agent/context'
import type { Seeker } from '../extractive/judged-quotes'

export function seekerOf({ library, signal }: RunContext): Seeker {
  return { search: library.search, signal }
}

export function describeHits(passages: { snapshotId: string }[]): string {
  if (passages.length === 0) return 'Nothing matched'
  const files = new Set(passages.map(({ snapshotId }) => snapshotId))
  return `${countOf(passages.length, 'passage')} in ${countOf(files.size, 'file')}`
}
