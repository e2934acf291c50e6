import { namePrefix, signOf } from '../../evidence/figures/context'
import { impliedDates, impliedYears } from '../../evidence/figures/datelines'
import { looseNumbers, loosePercentages } from '../../evidence/figures/loose-numbers'
import { plainDigits } from '../../evidence/figures/plain-digits'
import { declaredScales } from '../../evidence/figures/scales'
import { readDates } from './dates'
import { textAfter, textBefore, without, type DateParts, type Quantity } from './figure'
import { readQuantities } from './quantities'

export interface StatedNumber {
  value: number
  percent?: boolean
  /** Absent where either sign would be a fair reading. */
  sign?: '-' | '+'
  /** For a number inside a name, the name's first letter. */
  nameInitial?: string
  /** A full date's day, which backs "the 10th" but not "10 people". */
  day?: boolean
}

export interface Stated {
  numbers: StatedNumber[]
  dates: DateParts[]
}

const FALL =
  /\b(?:f[ae]ll|drop|declin|decreas|reduc|down|los[st]|lower|less|below|shr[aiu]nk|contract|deficit|cut|slid|slump|plung|s[aiu]nk|negativ|rückg|baiss|recul|ca[iíy]|baj[oóa]|giảm)|[减減降跌]|сни[жз]/iu

/** Every number and date that the texts can fairly be read to state. */
export function statedIn(texts: string[]): Stated {
  const each = texts.map((text) => statedInText(plainDigits(text)))
  return { numbers: each.flatMap(({ numbers }) => numbers), dates: each.flatMap(({ dates }) => dates) }
}

function statedInText(text: string): Stated {
  const written = readDates(text)
  const full = written.filter(({ loose, readings: [first] }) => !loose && first?.year && first.day)
  const dates = written.toSorted((a, b) => a.start - b.start).flatMap(({ readings }) => readings)
  const scales = declaredScales(text)
  const speaksOfFall = FALL.test(text)

  function numbersOf(quantity: Quantity): StatedNumber[] {
    const { readings, percent, scale, parts = [] } = quantity
    const before = textBefore(text, quantity.start)
    // Accounts put losses in brackets, and a dash of any kind may be a minus.
    const maybeNegative = speaksOfFall || /[(-] ?\p{Sc}?$/u.test(before)
    const sign = signOf(text, quantity) ?? (maybeNegative ? undefined : '+')
    const prefix = namePrefix(text, quantity)
    const factors = scale === 1 && !percent ? [1, ...scales] : [1]
    const values = readings.flatMap(({ value }) => factors.map((factor) => value * factor))
    const isShortYear = /(?:'|\bFY ?)$/.test(before) && /^\d\d(?!\d)/.test(textAfter(text, quantity.start))
    const years = isShortYear ? readings.flatMap(({ value }) => [{ value: 1900 + value }, { value: 2000 + value }]) : []
    return [
      // A longer number in a name is known by itself too: "FY2019", flight "ET302".
      ...values.map((value) => ({
        value,
        percent,
        sign,
        nameInitial: value < 100 && !percent ? initialOf(prefix) : undefined,
      })),
      ...years,
      ...parts.flatMap(numbersOf),
    ]
  }

  return {
    dates: [...dates, ...impliedDates(text, dates)],
    numbers: [
      ...readQuantities(without(text, full)).flatMap(numbersOf),
      ...full
        .flatMap(({ readings }) => readings)
        .flatMap(({ year = 0, day = 0 }) => [{ value: year }, { value: day, day: true }]),
      ...[...looseNumbers(text), ...impliedYears(text, dates)].map((value) => ({ value })),
      ...loosePercentages(text).map((value) => ({ value, percent: true })),
    ],
  }
}

/** Only capitals mark a name for certain: "aged19" is prose that lost a space. */
function initialOf(prefix: string | null): string | undefined {
  return prefix !== null && /^[A-Z][A-Z\d]*-?$|^[A-Z][a-z]+-$/.test(prefix) ? prefix.charAt(0).toLowerCase() : undefined
}
