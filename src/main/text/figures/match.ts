import { unitAt, type Unit } from '@shared/format/units'
import {
  namePrefix,
  plainDigits,
  signOf,
  textAfter,
  textBefore,
  type DateParts,
  type Quantity,
  type Reading,
} from './figure'
import { statedIn, type Stated, type StatedNumber } from './stated'
import { figuresIn, type Figure } from './in-sentence'
import { readQuantities } from './quantities'
import { contains, exactly, hedgeAround, roundingOf, type Interval } from './tolerance'

/** The sentence's numbers and dates, as it writes them, that no evidence states. */
export function unmatchedFigures(sentence: string, evidence: string[]): string[] {
  const { amounts, years, names, dates } = figuresIn(sentence)
  const figures = [...amounts, ...years, ...names]
  if (dates.length + figures.length === 0) return []
  const stated = statedIn(evidence)
  const lacking = [
    ...dates.filter(({ readings }) => !readings.some((date) => isDateStated(date, stated))),
    ...figures.filter((figure) => !isStated(figure, stated.numbers)),
  ]
  return [...new Set(lacking.sort((a, b) => a.start - b.start).map(({ written }) => written))]
}

/** Whole or, where it may be several numbers, part by part. */
export function isStated({ text, quantity }: Pick<Figure, 'text' | 'quantity'>, numbers: StatedNumber[]): boolean {
  if (quantity.loose || isQuantityStated(text, quantity, numbers)) return true
  return quantity.parts?.every((part) => isStated({ text, quantity: part }, numbers)) ?? false
}

/** Whether one of the numbers backs a quantity of the text, in any of its readings. */
export function isQuantityStated(text: string, quantity: Quantity, numbers: StatedNumber[]): boolean {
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
export function isDateStated({ year, month, day }: DateParts, { dates, numbers }: Stated): boolean {
  const yearStandsApart = numbers.some(({ value }) => value === year)
  return dates.some(
    (stated) =>
      stated.month === month &&
      (day === undefined || stated.day === day) &&
      (year === undefined || stated.year === year || (stated.year === undefined && yearStandsApart)),
  )
}

/** The evidence's measurements, in the other units that the sentence uses. */
export function convertedFor(sentence: string, evidence: string[]): number[] {
  const wanted = measurementsIn(sentence)
  return (wanted.length === 0 ? [] : evidence.flatMap(measurementsIn)).flatMap((stated) =>
    wanted
      .filter(({ measure, size }) => measure === stated.measure && size !== stated.size)
      .map(({ size }) => (stated.value * stated.size) / size),
  )
}

function measurementsIn(written: string): (Unit & { value: number })[] {
  const text = plainDigits(written)
  return readQuantities(text).flatMap(({ end, readings }) => {
    const unit = unitAt(textAfter(text, end))
    return unit ? readings.map(({ value }) => ({ ...unit, value })) : []
  })
}
