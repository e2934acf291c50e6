import type { TextRange } from '@shared/document/snapshot'
import { LONGEST_EXPRESSION, OPERATIONS, parseExpression, type Expression } from '../../text/figures/arithmetic'
import { plainDigits, type Quantity } from '../../text/figures/figure'
import { contains, exactly, roundingOf } from '../../text/figures/tolerance'
import { operandOf, type Working } from './derive'
import type { Fact } from './facts'

/** A share is taken from these: "1 - 0.35", "100 - 35". */
const WHOLES = [1, 100]
/** Of time, of binary prefixes, and of miles, inches, feet and pounds. */
const UNIT_FACTORS = [7, 12, 24, 52, 60, 365, 3600, 1024, 1.609, 2.54, 0.3048, 2.205]
const SCALES = [1e3, 1e6, 1e9]
const LARGEST_COUNT = 12

type Role = 'term' | 'factor' | 'divisor' | 'exponent'

/**
 * Works out arithmetic that a model gave, putting for each number the fact that it stands for, with that fact's scale.
 * A number may also be the result of one of the `earlier` ones. Null if any is neither stated nor a plain constant.
 */
export function recompute(written: string, facts: readonly Fact[], earlier: readonly Working[] = []): Working | null {
  // A result written after the arithmetic is not trusted, so it is not read.
  const expression = written.replace(/[=≈][^=≈]*$/, '').trim()
  const tree = expression.length > LONGEST_EXPRESSION ? null : parseExpression(plainDigits(expression))
  if (!tree) return null
  const inputs: Fact[] = []
  const expansions: (TextRange & { text: string })[] = []
  let isScaled = false

  function inputOf(quantity: Quantity, role: Role): number {
    const unit = quantity.percent ? 0.01 : 1
    for (const reading of quantity.readings) {
      const isSame = (value: number): boolean => contains(exactly(reading.value), value)
      for (const fact of facts) {
        const shown = fact.readings.flatMap(({ value }) => fact.scales.map((scale) => ({ value, scale })))
        // "4.2 - 3.1" is how people subtract millions.
        const same = shown.find(
          ({ value, scale }) =>
            isSame(value) ||
            isSame(value * scale) ||
            (quantity.scale === 1 &&
              !fact.cell &&
              !isConstant(reading.value, role) &&
              SCALES.some((by) => isSame(value / by))),
        )
        const isFraction = fact.percent && !quantity.percent && shown.some(({ value }) => isSame(value / 100))
        if (!same && !isFraction) continue
        inputs.push(fact)
        const value = same ? same.value * same.scale : reading.value
        isScaled ||= !isSame(value)
        if (!fact.cell && !isSame(value))
          expansions.push({ ...quantity, text: operandOf({ ...fact, isNegative: false }) })
        return value * unit
      }
    }
    const value = (quantity.readings[0]?.value ?? NaN) * unit
    if (role !== 'term' && SCALES.includes(value)) return isScaled ? 1 : value
    if (isConstant(value, role)) return value
    const step = earlier.find((one) =>
      quantity.readings.some((reading) =>
        [1, ...SCALES].some((by) => contains(roundingOf(reading, null), Math.abs(one.value) / by)),
      ),
    )
    if (!step) return NaN
    inputs.push(...step.inputs)
    expansions.push({ ...quantity, text: `(${step.expression})` })
    return Math.abs(step.value) * unit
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
  if (inputs.length === 0 || !Number.isFinite(value)) return null
  const expanded = expansions.reduceRight(
    (text, step) => text.slice(0, step.start) + step.text + text.slice(step.end),
    expression,
  )
  return { expression: expanded, inputs: [...new Set(inputs)], value, direction: 0 }
}

/** Constants count only where they convert or average, or adding a few of them would reach any figure. */
export function isConstant(value: number, role: Role): boolean {
  if (WHOLES.includes(value) || (role === 'exponent' && [0.5, 2, 3].includes(value))) return true
  if (role !== 'term' && UNIT_FACTORS.includes(value)) return true
  return role === 'divisor' && Number.isInteger(value) && value <= LARGEST_COUNT
}
