import { CURRENCY } from '@shared/format/figures'
import type { Reading } from './figure'

export type Hedge = 'about' | 'above' | 'below' | null

export interface Interval {
  low: number
  high: number
}

const endingIn = (words: string, characters: string): RegExp =>
  new RegExp(`(?:(?<!\\p{L})(?:${words})|${characters}) ?(?:an? )?${CURRENCY}? ?$`, 'iu')

const HEDGES_BEFORE: [Hedge, RegExp][] = [
  ['below', endingIn('(?:no|not) more than|nearly|almost|(?:less|fewer) than|under|below|up to|at most', '[<≤]')],
  [
    'below',
    endingIn('fast|knapp|weniger als|presque|moins de|casi|menos de|quase|quasi|bijna|gần|dưới|почти', '近|不到'),
  ],
  [
    'above',
    endingIn('(?:more|greater|higher) than|over|above|at least|exceed(?:s|ed|ing)?|upwards of|in excess of', '[>≥]'),
  ],
  [
    'above',
    endingIn('über|mehr als|plus de|más de|mais de|più di|oltre|meer dan|hơn|trên|более|свыше|أكثر من', '超过'),
  ],
  [
    'about',
    endingIn('about|around|roughly|approximately|approx\\.?|some|circa|ca?\\.|close to|near|estimated(?: at)?', '[~≈]'),
  ],
  [
    'about',
    endingIn('etwa|rund|ungefähr|environ|près de|unos|unas|(?:cerca|alrededor) de|aproximadamente', '[约約약]|およそ'),
  ],
  ['about', endingIn('ongeveer|około|sekitar|khoảng|около|примерно|حوالي|نحو|लगभग', '大概')],
]

/** A hedge covers both ends of "about 190 to 200". */
const RANGE_START = /\p{Sc}?\d[\d.,]*%?(?: ?- ?| to )\p{Sc}?$/u

export function hedgeAround(before: string, after: string): Hedge {
  if (RANGE_START.test(before)) return hedgeAround(before.replace(RANGE_START, ''), after) && 'about'
  if (/^(?:\+|-plus|-odd| or more|[余多]|\p{L}?以上)/u.test(after)) return 'above'
  if (/^(?: or so|-ish|\p{L}?(?:左右|前後|程度|ほど))/u.test(after)) return 'about'
  return HEDGES_BEFORE.find(([, pattern]) => pattern.test(before))?.[0] ?? null
}

/** How far from a round number a hedge reaches: 140 is "over 100", but not "about 100". */
const REACH = { about: 0.1, above: 0.5, below: 0.15 }

/** The values that honestly round to the reading. */
export function roundingOf({ value, step }: Reading, hedge: Hedge): Interval {
  const shown = Math.round(value / step)
  const significant = String(shown).replace(/0+$/, '')
  const zeros = shown === 0 ? 0 : String(shown).length - significant.length
  const roundStep = step * 10 ** zeros
  // Nobody takes "412,000" for an exact count, though "190" may be one.
  const plain = (step === 1 && zeros >= 3 && significant.length >= 2 ? roundStep : step) / 2
  if (hedge === null) return { low: value - plain, high: value + plain }
  const unit = significant.endsWith('5') && significant.length > 1 ? roundStep * 5 : roundStep
  const reach = Math.max(plain, Math.min(hedge === 'about' ? unit / 2 : unit, value * REACH[hedge]))
  const far = hedge === 'above' ? Math.max(reach, Math.min(step, value)) : reach
  return { low: value - (hedge === 'above' ? 0 : far), high: value + (hedge === 'below' ? 0 : far) }
}

export function exactly(value: number): Interval {
  return { low: value, high: value }
}

export function contains({ low, high }: Interval, value: number): boolean {
  const floatError = Math.abs(value) * 1e-14
  return value >= low - floatError && value <= high + floatError
}
