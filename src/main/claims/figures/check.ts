import type { TextRange } from '@shared/document/snapshot'
import { readDates } from '../../text/figures/dates'
import {
  declaredScales,
  namePrefix,
  plainDigits,
  signOf,
  textAfter,
  textBefore,
  without,
  type DateParts,
  type Quantity,
  type Reading,
} from '../../text/figures/figure'
import { readQuantities } from '../../text/figures/quantities'
import { statedIn, type Stated, type StatedNumber } from '../../text/figures/stated'
import { contains, exactly, hedgeAround, roundingOf, type Interval } from './tolerance'

export { checkCalculation } from './calculation'

/** Digits that claim nothing: those of an address, a reference mark, an idiom or a unit of area or volume. */
const NOT_FIGURES = /https?:\/\/\S+|\[\d{1,3}(?:[,-] ?\d{1,3}){0,9}\]|(?<![a-zA-Z])[ck]?m[23]\b|\b24\/7\b(?!\/)/g

/** The sentence's numbers and dates, as it writes them, that no evidence states and no derived value rounds to. */
export function unmatchedFigures(sentence: string, evidence: string[], derived: number[] = []): string[] {
  const plain = plainDigits(sentence).replace(NOT_FIGURES, (match) => '_'.repeat(match.length))
  const dates = readDates(plain).filter(({ loose }) => !loose)
  const text = without(plain, dates)
  const quantities = readQuantities(text).filter(({ loose }) => !loose)
  if (dates.length + quantities.length === 0) return []

  const stated = statedIn(evidence)
  // What is worked out from a table in millions is in millions too.
  const scales = new Set([1, ...(derived.length === 0 ? [] : evidence.flatMap(declaredScales))])
  const results = derived.flatMap((value) => [...scales].map((scale) => ({ value: Math.abs(value) * scale })))
  const numbers = [...stated.numbers, ...results]
  const shares = derived.map((value) => ({ value: Math.abs(value) * 100 }))

  function unmatched(quantity: Quantity): TextRange[] {
    if (quantity.loose || isQuantityStated(text, quantity, quantity.percent ? [...numbers, ...shares] : numbers))
      return []
    if (quantity.parts?.every((part) => unmatched(part).length === 0)) return []
    return [wholeToken(text, quantity)]
  }

  const spans = [
    ...dates.filter(({ readings }) => !readings.some((date) => isDateStated(date, stated))),
    ...quantities.flatMap(unmatched),
  ]
  return [...new Set(spans.sort((a, b) => a.start - b.start).map(({ start, end }) => sentence.slice(start, end)))]
}

/** Widens a number to what a reader sees as the figure: "-$5", "21st", "H5N1". */
function wholeToken(text: string, span: TextRange): TextRange {
  const name = namePrefix(text, span)
  const marks = signOf(text, span) === null ? /\p{Sc}?$/u : /[-+]?\p{Sc}?$/u
  const prefix = name ?? marks.exec(textBefore(text, span.start))?.[0] ?? ''
  const suffix = (name === null ? /^(?:st|nd|rd|th|s)\b/ : /^[A-Za-z\d]+/).exec(textAfter(text, span.end))?.[0] ?? ''
  return { start: span.start - prefix.length, end: span.end + suffix.length }
}

/** Whether one of the numbers backs a quantity of the text, in any of its readings. */
function isQuantityStated(text: string, quantity: Quantity, numbers: StatedNumber[]): boolean {
  const [before, after] = [textBefore(text, quantity.start), textAfter(text, quantity.end)]
  const named = namePrefix(text, quantity) !== null
  const ordinal = /^(?:st|nd|rd|th)\b/.test(after) || /(?:st|nd|rd|th)$/.test(text.slice(quantity.start, quantity.end))
  const sign = signOf(text, quantity)
  const previousInitial = /(\p{L})\p{L}*[ -]$/u.exec(before)?.[1]?.toLowerCase()
  const hedge = hedgeAround(before, after)

  function intervalsOf(reading: Reading): Interval[] {
    const { value } = reading
    if (ordinal && /^\w{0,2}[ -]centur/i.test(after))
      return [exactly(value), { low: value * 100 - 100, high: value * 100 }]
    if (/^'?s\b/.test(after) && value % 10 === 0) return decadesOf(value)
    const isYear = /^(?:1[5-9]|20)\d\d$/.test(text.slice(quantity.start, quantity.end))
    if (named || ordinal || (isYear && value % 100 !== 0)) return [exactly(value)]
    return [roundingOf(reading, hedge)]
  }

  function backs(stated: StatedNumber, interval: Interval): boolean {
    if (stated.day && !ordinal) return false
    // "IL-6" backs "interleukin 6", but "COVID-19" does not back "19 people".
    if (stated.nameInitial && !named && stated.nameInitial !== previousInitial) return false
    if (sign && stated.sign && sign !== stated.sign) return false
    if (contains(interval, stated.value)) return true
    if (quantity.percent)
      return !stated.percent && !Number.isInteger(stated.value) && contains(interval, stated.value * 100)
    // Whole numbers are left out, or any 60% would back "1".
    return stated.percent === true && showsDecimals && contains(interval, stated.value / 100)
  }

  const showsDecimals = quantity.readings.some(({ step }) => step < 1)
  return quantity.readings.flatMap(intervalsOf).some((interval) => numbers.some((stated) => backs(stated, interval)))
}

/** "The 1990s" is backed by any of its years, and "the 90s" by those too. */
function decadesOf(first: number): Interval[] {
  const starts = first < 100 ? [first, 1900 + first, 2000 + first] : [first]
  return starts.map((low) => ({ low, high: low + (low % 100 === 0 && low < 2000 ? 99 : 9) }))
}

/** Whether the evidence has the date, or a more precise one. Articles often give the year apart from the day. */
function isDateStated({ year, month, day }: DateParts, { dates, numbers }: Stated): boolean {
  const yearStandsApart = numbers.some(({ value }) => value === year)
  return dates.some(
    (stated) =>
      stated.month === month &&
      (day === undefined || stated.day === day) &&
      (year === undefined || stated.year === year || (stated.year === undefined && yearStandsApart)),
  )
}
