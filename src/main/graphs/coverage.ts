import type { Citation, Coverage } from '@shared/report'
import type { Source } from '../store/sources'

export function coverageOf(sources: Source[], citations: Citation[]): Coverage[] {
  const cited = new Set(citations.map(({ source }) => source))
  return sources.map(({ source, name, state, reason }) => ({
    source,
    name,
    reason,
    state: cited.has(source) ? 'cited' : state,
  }))
}
