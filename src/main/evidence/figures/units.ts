import { type Quantity, textAfter } from './figure'
import { plainDigits } from './plain-digits'
import { readQuantities } from './quantities'

/** By what they measure, each with its size. */
const UNITS: Record<string, number>[] = [
  {
    'mm|millimet(?:re|er)s?': 0.001,
    'cm|centimet(?:re|er)s?': 0.01,
    'inch(?:es)?': 0.0254,
    'ft|foot|feet': 0.3048,
    'm|met(?:re|er)s?': 1,
    'km|kilomet(?:re|er)s?': 1000,
    'mi|miles?': 1609.344,
  },
  {
    'mg|milligrams?': 1e-6,
    'g|grams?': 0.001,
    'lbs?|pounds?': 0.453592,
    'kg|kilo(?:gram)?s?': 1,
    'tonnes?|metric tons?': 1000,
  },
  { 'acres?': 0.404686, 'ha|hectares?': 1, 'km2|square kilomet(?:re|er)s?': 100, 'square miles?': 258.999 },
  {
    'seconds?': 1 / 3600,
    'min|minutes?': 1 / 60,
    'hours?': 1,
    'days?': 24,
    'weeks?': 168,
    'months?': 730.5,
    'years?': 8766,
  },
]
const PATTERNS = UNITS.flatMap((units, measure) =>
  Object.entries(units).map(([names, size]) => ({
    measure,
    size,
    name: new RegExp(`^[ -]?(?:${names})(?![\\p{L}\\d])`, 'u'),
  })),
)

/** The evidence's measurements, in the other units that the sentence uses. */
export function convertedFor(sentence: string, evidence: string[]): number[] {
  const wanted = measurementsIn(sentence)
  return (wanted.length === 0 ? [] : evidence.flatMap(measurementsIn)).flatMap((stated) =>
    wanted
      .filter(({ measure, size }) => measure === stated.measure && size !== stated.size)
      .map(({ size }) => (stated.value * stated.size) / size),
  )
}

function measurementsIn(written: string): { measure: number; size: number; value: number }[] {
  const text = plainDigits(written)
  return readQuantities(text).flatMap(({ end, readings }: Quantity) => {
    const unit = PATTERNS.find(({ name }) => name.test(textAfter(text, end)))
    return unit ? readings.map(({ value }) => ({ ...unit, value })) : []
  })
}
