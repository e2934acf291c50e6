import { readNumberWords } from '../../evidence/figures/number-words'
import { readNumerals } from '../../evidence/figures/numerals'
import { scaled, without, type Quantity } from './figure'

const RANGE_LINK = /^ ?(?:-|—|~|〜|～|至|到|to|and|or|bis|und|à|et|a|y|e|đến|до) ?\p{Sc}?$/u
const RATIO_LINK = /^(?:\/|[ -](?:in|out of|of)(?: every)?[ -])$/

/** Every number of a text in order, in digits or words, understood together with its neighbour. */
export function readQuantities(text: string): Quantity[] {
  const numerals = readNumerals(text)
  const all = [...numerals, ...readNumberWords(without(text, numerals))].sort((a, b) => a.start - b.start)
  const found: Quantity[] = []
  for (const quantity of all) {
    const previous = found.pop()
    if (previous) found.push(...paired(text, previous, quantity))
    else found.push(quantity)
  }
  return found
}

function paired(text: string, first: Quantity, second: Quantity): Quantity[] {
  const link = text.slice(first.end, second.start)
  const [from, to] = [first.readings[0]?.value ?? 0, second.readings[0]?.value ?? 0]
  const written = text.slice(first.start, second.end)
  if (/^(?:1\d|20)\d\d ?[-/] ?\d\d?$/.test(written)) return [first, withCentury(from, second)]
  if (RANGE_LINK.test(link)) return [sharingSuffix(first, second), second]
  if (RATIO_LINK.test(link) && from > 0 && from < to && !first.percent && !first.parts) {
    const value = (100 * from) / to
    const readings = [{ value, step: value / 15 }]
    return [{ start: first.start, end: second.end, readings, percent: true, scale: 1, parts: [first, second] }]
  }
  return [first, second]
}

/** The "20" of "2019-20" is 2020. */
function withCentury(firstYear: number, short: Quantity): Quantity {
  const place = 10 ** (short.end - short.start)
  const year = firstYear - (firstYear % place) + (short.readings[0]?.value ?? 0)
  return { ...short, readings: [{ value: year > firstYear ? year : year + place, step: 1 }, ...short.readings] }
}

/** The "5" of "5 to 7 million" may be 5 million, but the "500" of "500 to 2 million" is not. */
function sharingSuffix(first: Quantity, second: Quantity): Quantity {
  if (first.scale > 1 || first.percent) return first
  const shared = second.scale > 1 ? scaled(first.readings, second.scale) : []
  const plausible = shared.filter(({ value }) => second.readings.some((end) => value < end.value * 10))
  return { ...first, readings: [...plausible, ...first.readings], percent: second.percent }
}
