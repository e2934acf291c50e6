import type { Quantity } from '../../text/figures/figure'
import { readNumerals } from './numerals'

export type Operator = '+' | '-' | '*' | '/' | '^'

export type Expression =
  | { type: 'number'; quantity: Quantity }
  | { type: 'negation'; operand: Expression }
  | { type: 'operation'; operator: Operator; left: Expression; right: Expression }

const PRECEDENCE: Record<Operator, number> = { '+': 1, '-': 1, '*': 2, '/': 2, '^': 3 }
const SPELLINGS: Record<string, string> = { '×': '*', x: '*', '·': '*', '÷': '/', '**': '^', '[': '(', ']': ')' }
const CURRENCY = /(?:\b[A-Z]{1,2})?\p{Sc}|USD|EUR|GBP|JPY|CNY|CHF|INR|VND/gu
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
        .replace(CURRENCY, '')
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
