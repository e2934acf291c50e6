import type { Citation, Coverage } from '@shared/report/schema'
import type { Source } from '../store/runs/sources'

export function coverageOf(sources: Source[], citations: Citation[]): Coverage[] {
  const cited = new Set(citations.map(({ source }) => source))
  return sources.map(({ source, name, state, reason, snapshotId }) => ({
    source,
    name,
    reason,
    ...(snapshotId !== null && { snapshotId }),
    state: cited.has(source) ? 'cited' : state,
  }))
}
