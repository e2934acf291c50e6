import { parseExpression, type Expression, type Operator } from '../../evidence/figures/expression'
import { plainDigits } from '../../evidence/figures/plain-digits'

/** Bounds the parser's recursion. */
export const LONGEST_EXPRESSION = 500

export const OPERATIONS: Record<Operator, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '^': (left, right) => left ** right,
}

export type Arithmetic = { ok: true; value: number; hasOperation: boolean } | { ok: false; reason: string }

/** The calculator. It asks for no source for its inputs: the claim check does that. */
export function evaluateArithmetic(expression: string): Arithmetic {
  const tree = expression.length > LONGEST_EXPRESSION ? null : parseExpression(plainDigits(expression))
  if (tree === null) return { ok: false, reason: 'That is not arithmetic. Use numbers, + - * / ^, % and brackets.' }
  const value = valueOf(tree)
  if (Number.isFinite(value)) return { ok: true, value, hasOperation: hasOperation(tree) }
  return {
    ok: false,
    reason: 'It has no result: it divides by zero, takes the root of a negative number or is too large.',
  }
}

/** Without the last digits, where binary fractions show. */
export function formatResult(value: number): string {
  return String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(12)))
}

export function hasOperation(node: Expression): boolean {
  return node.type === 'negation' ? hasOperation(node.operand) : node.type === 'operation'
}

/** A step with no result spoils the whole, though 1 / (1 / 0) would hide it. */
function valueOf(node: Expression): number {
  if (node.type === 'negation') return -valueOf(node.operand)
  if (node.type === 'number') return (node.quantity.readings[0]?.value ?? NaN) / (node.quantity.percent ? 100 : 1)
  const value = OPERATIONS[node.operator](valueOf(node.left), valueOf(node.right))
  return Number.isFinite(value) ? value : NaN
}
