import { FINDINGS } from '@shared/audit/schema'
import { countOf } from '@shared/format/words'
import { STANDINGS } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import { currentOf, stopsOf, type Walk } from './walk'

/** "Doubt 2 of 3" or, where the sentence on show is no longer one of them, "2 doubts left". */
export function describePlace(walk: Walk, sentences: Sentence[]): string {
  const { among } = walk
  const stops = stopsOf(walk, sentences)
  const place = stops.indexOf(currentOf(walk, sentences) ?? -1) + 1
  if (place > 0) return `${among === 'doubts' ? 'Doubt' : 'Sentence'} ${place} of ${stops.length}${qualifierOf(among)}`

  const noun = among === 'doubts' ? 'doubt' : among === 'all' ? 'sentence' : 'such sentence'
  return `${stops.length === 0 ? `No ${noun}s` : countOf(stops.length, noun)} left`
}

function qualifierOf(among: Walk['among']): string {
  if (among === 'doubts' || among === 'all') return ''
  if (typeof among === 'string') return ` ${STANDINGS[among].label}`
  return 'finding' in among ? ` marked “${FINDINGS[among.finding].label}”` : ' citing it'
}
