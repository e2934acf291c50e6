import { unitAt, type Unit } from '@shared/format/units'
import { plainDigits, textAfter, type Quantity } from '../../text/figures/figure'
import { readQuantities } from '../../text/figures/quantities'
import { unmatchedFigures } from './check'

/** With more figures to combine, almost any number comes out. */
const MOST_OPERANDS = 5
/** Words that announce a figure as the writer's own working, up to that figure. */
const WORKED_OUT =
  /(?:\bi\.e\.|\bthat is|\bin other words|\bequivalent to|\b(?:works?|worked|working) out (?:at|to)|\bthe (?:other|remaining)|\bleaving|\bimplying|\bby my count|[=≈]),?(?: \p{L}+){0,2} ?$/iu

/** What a writer may work out without saying how. */
export function derivableIn(sentence: string, evidence: string[]): number[] {
  return [...combinedIn(sentence, evidence), ...convertedFor(sentence, evidence)]
}

/** The sums, differences, ratios and changes of the sentence's figures that the evidence states. */
function combinedIn(sentence: string, evidence: string[]): number[] {
  const text = plainDigits(sentence)
  const missing = unmatchedFigures(text, evidence)
  const values = readQuantities(text)
    .filter(({ start, end }) => !missing.some((figure) => figure.includes(text.slice(start, end))))
    .flatMap(({ readings }) => readings[0]?.value ?? [])
  if (values.length > MOST_OPERANDS) return []
  return values.flatMap((a, index) =>
    values.slice(index + 1).flatMap((b) => {
      if (isYear(a) || isYear(b)) return isYear(a) && isYear(b) ? [a - b] : []
      return [a + b, a - b, a / b, b / a, (a - b) / a, (a - b) / b].filter(Number.isFinite)
    }),
  )
}

/** Whether the sentence says that it has worked the figure out: "the other 16", "that is, about 6%". */
export function isWorkedOut(figure: string, sentence: string): boolean {
  return WORKED_OUT.test(sentence.slice(0, Math.max(0, sentence.indexOf(figure))))
}

function isYear(value: number): boolean {
  return Number.isInteger(value) && value >= 1800 && value <= 2100
}

/** The evidence's measurements, in the other units that the sentence uses. */
function convertedFor(sentence: string, evidence: string[]): number[] {
  const wanted = measurementsIn(sentence)
  return (wanted.length === 0 ? [] : evidence.flatMap(measurementsIn)).flatMap((stated) =>
    wanted
      .filter(({ measure, size }) => measure === stated.measure && size !== stated.size)
      .map(({ size }) => (stated.value * stated.size) / size),
  )
}

function measurementsIn(written: string): (Unit & { value: number })[] {
  const text = plainDigits(written)
  return readQuantities(text).flatMap(({ end, readings }: Quantity) => {
    const unit = unitAt(textAfter(text, end))
    return unit ? readings.map(({ value }) => ({ ...unit, value })) : []
  })
}
