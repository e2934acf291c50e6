import type { Citation, Coverage } from '@shared/report'
import { countOf } from '@shared/words'
import type { Source } from '../../store/sources'

export function coverageOf(sources: Source[], citations: Citation[]): Coverage[] {
  const cited = new Set(citations.map(({ source }) => source))
  return sources.map(({ source, name, state, reason }) => ({
    source,
    name,
    state: cited.has(source) ? 'cited' : state,
    reason,
  }))
}

/** What the reader should know is missing, without opening the coverage. */
export function notesOnCoverage(sources: Source[]): string[] {
  const unreadable = sources.filter(({ state }) => state === 'unreadable').length
  return unreadable === 0 ? [] : [`${countOf(unreadable, 'file')} could not be read, so the answer may be incomplete.`]
}
