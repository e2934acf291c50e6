import { hasOpenFinding } from '@shared/audit/reading'
import type { Finding } from '@shared/audit/schema'
import { isOpenDoubt, standingOf, type Standing } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'

/** The user's way through a report's sentences. It stays good while edits come and go. */
export interface Walk {
  /** An audit is also walked by finding, or by the place of a reference in its list. */
  among: 'doubts' | 'all' | Standing | { finding: Finding } | { reference: number }
  from: number
  /** Stays on the sentence at `from` even if that is not among them, as a doubt is not once it is rewritten. */
  isHeld: boolean
}

/** The indexes of the sentences that the walk stops at. */
export function stopsOf({ among }: Pick<Walk, 'among'>, sentences: Sentence[]): number[] {
  const isStop = (sentence: Sentence): boolean => {
    if (typeof among === 'string')
      return among === 'all' || (among === 'doubts' ? isOpenDoubt(sentence) : standingOf(sentence) === among)
    return 'finding' in among
      ? hasOpenFinding(sentence, among.finding)
      : (sentence.references ?? []).includes(among.reference)
  }
  return sentences.flatMap((sentence, index) => (isStop(sentence) ? index : []))
}

/** Null once there is nothing left to stop at. */
export function currentOf(walk: Walk, sentences: Sentence[]): number | null {
  if (walk.isHeld && walk.from < sentences.length) return walk.from
  const stops = stopsOf(walk, sentences)
  return stops.find((index) => index >= walk.from) ?? stops[0] ?? null
}

/** Wraps around at either end. */
export function stepped(walk: Walk, sentences: Sentence[], by: 1 | -1): Walk {
  const current = currentOf(walk, sentences) ?? 0
  const stops = stopsOf(walk, sentences)
  const from = by === 1 ? current + 1 : (stops.findLast((index) => index < current) ?? stops.at(-1) ?? 0)
  return { among: walk.among, from, isHeld: false }
}
