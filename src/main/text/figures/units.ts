import { unitAt, type Unit } from '@shared/format/units'
import { plainDigits, textAfter, type Quantity } from '../../text/figures/figure'
import { readQuantities } from '../../text/figures/quantities'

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
  return readQuantities(text).flatMap(({ end, readings }: Quantity) => {
    const unit = unitAt(textAfter(text, end))
    return unit ? readings.map(({ value }) => ({ ...unit, value })) : []
  })
}
