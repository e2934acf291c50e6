import {
  hasOperation,
  LONGEST_EXPRESSION,
  OPERATIONS,
  parseExpression,
  type Expression,
} from '../../text/figures/arithmetic'
import { plainDigits, type Quantity } from '../../text/figures/figure'
import { statedIn } from '../../text/figures/stated'
import { contains, exactly, roundingOf } from './tolerance'

export type Calculation = { ok: true; value: number } | { ok: false; reason: string }

/** A share is taken from these: "1 - 0.35", "100 - 35". */
const WHOLES = [1, 100]
/** Of time, of metric and binary prefixes, and of miles, inches, feet and pounds. */
const UNIT_FACTORS = [7, 12, 24, 52, 60, 365, 3600, 1e3, 1e6, 1e9, 1024, 1.609, 2.54, 0.3048, 2.205]
const POWERS = [0.5, 2, 3]
const SCALES = [1e3, 1e6, 1e9]
const LARGEST_COUNT = 12

type Role = 'term' | 'factor' | 'divisor' | 'exponent'

/** Recomputes a derived figure from its arithmetic, provided that the evidence states the inputs. */
export function checkCalculation(expression: string, evidence: string[]): Calculation {
  // A result written after the arithmetic is not trusted, so it is not read.
  const arithmetic = plainDigits(expression).replace(/[=≈][^=≈]*$/, '')
  const tree = expression.length > LONGEST_EXPRESSION ? null : parseExpression(arithmetic)
  if (tree === null) return { ok: false, reason: 'The calculation could not be read as arithmetic.' }
  if (!hasOperation(tree)) return { ok: false, reason: 'The calculation only states a number, without working it out.' }

  const stated = statedIn(evidence).numbers.filter(({ day, nameInitial }) => !day && !nameInitial)
  const missing = new Set<string>()
  let usesEvidence = false

  function inputOf(quantity: Quantity, role: Role): number {
    const unit = quantity.percent ? 0.01 : 1
    const cited = quantity.readings.find((reading) =>
      stated.some(
        ({ value, percent }) =>
          contains(roundingOf(reading, null), value) ||
          contains(exactly(reading.value * unit), percent ? value / 100 : value),
      ),
    )
    const constant = quantity.readings.find((reading) => isConstant(reading.value * unit, role))
    const value = ((cited ?? constant ?? quantity.readings[0])?.value ?? 0) * unit
    if (!cited && constant) return value
    // "4.2 - 3.1" is how people subtract millions.
    const input = cited
      ? value
      : SCALES.map((scale) => value * scale).find((scaled) =>
          stated.some((number) => contains(exactly(scaled), number.value)),
        )
    if (input === undefined) missing.add(expression.slice(quantity.start, quantity.end))
    else usesEvidence = true
    return input ?? value
  }

  function evaluate(node: Expression, role: Role): number {
    if (node.type === 'number') return inputOf(node.quantity, role)
    if (node.type === 'negation') return -evaluate(node.operand, role)
    const sides: Role = node.operator === '+' || node.operator === '-' ? 'term' : 'factor'
    const left = evaluate(node.left, sides)
    return OPERATIONS[node.operator](
      left,
      evaluate(node.right, node.operator === '/' ? 'divisor' : node.operator === '^' ? 'exponent' : sides),
    )
  }

  const value = evaluate(tree, 'term')
  if (missing.size > 0) {
    const inputs = new Intl.ListFormat('en').format(missing)
    return { ok: false, reason: `The calculation uses ${inputs}, which the cited sources do not state.` }
  }
  if (!usesEvidence) return { ok: false, reason: 'The calculation uses no figure from the cited sources.' }
  return Number.isFinite(value) ? { ok: true, value } : { ok: false, reason: 'The calculation has no finite result.' }
}

/** Constants count only where they convert or average, or adding a few of them would reach any figure. */
function isConstant(value: number, role: Role): boolean {
  if (WHOLES.includes(value)) return true
  if (role === 'exponent' && POWERS.includes(value)) return true
  if (role !== 'term' && UNIT_FACTORS.includes(value)) return true
  return role === 'divisor' && Number.isInteger(value) && value <= LARGEST_COUNT
}
