import type { TextRange } from '@shared/document/snapshot'
import { namePrefix, signOf } from '../../evidence/figures/context'
import { isDateStated, isQuantityStated } from '../../evidence/figures/matching'
import { plainDigits } from '../../evidence/figures/plain-digits'
import { declaredScales } from '../../evidence/figures/scales'
import { readDates } from '../../text/figures/dates'
import { textAfter, textBefore, without, type Quantity } from '../../text/figures/figure'
import { readQuantities } from '../../text/figures/quantities'
import { statedIn } from '../../text/figures/stated'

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
