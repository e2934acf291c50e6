import { CURRENCY } from '@shared/format/figures'
import { plainDigits, type Quantity } from './figure'
import { readNumerals } from './quantities'

/** Bounds the parser's recursion. */
export const LONGEST_EXPRESSION = 500

export const OPERATIONS: Record<Operator, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '^': (left, right) => left ** right,
}

type Arithmetic = { ok: true; value: number; hasOperation: boolean } | { ok: false; reason: string }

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

function hasOperation(node: Expression): boolean {
  return node.type === 'negation' ? hasOperation(node.operand) : node.type === 'operation'
}

/** A step with no result spoils the whole, though 1 / (1 / 0) would hide it. */
function valueOf(node: Expression): number {
  if (node.type === 'negation') return -valueOf(node.operand)
  if (node.type === 'number') return (node.quantity.readings[0]?.value ?? NaN) / (node.quantity.percent ? 100 : 1)
  const value = OPERATIONS[node.operator](valueOf(node.left), valueOf(node.right))
  return Number.isFinite(value) ? value : NaN
}

type Operator = '+' | '-' | '*' | '/' | '^'

export type Expression =
  | { type: 'number'; quantity: Quantity }
  | { type: 'negation'; operand: Expression }
  | { type: 'operation'; operator: Operator; left: Expression; right: Expression }

const PRECEDENCE: Record<Operator, number> = { '+': 1, '-': 1, '*': 2, '/': 2, '^': 3 }
const SPELLINGS: Record<string, string> = { '×': '*', x: '*', '·': '*', '÷': '/', '**': '^', '[': '(', ']': ')' }
const CURRENCIES = new RegExp(CURRENCY, 'gu')
/** What a number counts, as in "40 boats". A word before a bracket would be a function. */
const UNIT = /^ \p{L}{2,}(?![\p{L}(])/u

/** Parses arithmetic over numbers as prose writes them. Null if it is anything else. */
export function parseExpression(text: string): Expression | null {
  const tokens = tokensOf(text)
  let position = 0

  function operand(): Expression | null {
    const token = tokens[position++]
    if (typeof token === 'object') return { type: 'number', quantity: token }
    if (token === '+') return operand()
    if (token === '-') {
      const negated = operations(PRECEDENCE['^'])
      return negated && { type: 'negation', operand: negated }
    }
    if (token !== '(') return null
    const inner = operations(1)
    return tokens[position++] === ')' ? inner : null
  }

  function operations(weakest: number): Expression | null {
    let left = operand()
    for (
      let operator = tokens[position];
      left && isOperator(operator) && PRECEDENCE[operator] >= weakest;
      operator = tokens[position]
    ) {
      position++
      const right = operations(PRECEDENCE[operator] + (operator === '^' ? 0 : 1))
      left = right && { type: 'operation', operator, left, right }
    }
    return left
  }

  const expression = operations(1)
  return position === tokens.length ? expression : null
}

function isOperator(token: Quantity | string | undefined): token is Operator {
  return typeof token === 'string' && token in PRECEDENCE
}

function tokensOf(text: string): (Quantity | string)[] {
  const symbolsOf = (gap: string): string[] =>
    (
      gap
        .replace(CURRENCIES, '')
        .replace(UNIT, '')
        .match(/\*\*|\S/gu) ?? []
    ).map((symbol) => SPELLINGS[symbol] ?? symbol)
  const numerals = readNumerals(text)
  return [
    ...numerals.flatMap((quantity, index) => [
      ...symbolsOf(text.slice(numerals[index - 1]?.end ?? 0, quantity.start)),
      quantity,
    ]),
    ...symbolsOf(text.slice(numerals.at(-1)?.end ?? 0)),
  ]
}
