import type { TextRange } from '@shared/document/snapshot'
import { LONGEST_EXPRESSION, OPERATIONS, parseExpression, type Expression } from '../../text/figures/arithmetic'
import { MONTH_NAMES } from '../../text/figures/dates'
import { plainDigits, type Quantity } from '../../text/figures/figure'
import type { Figure } from '../../text/figures/in-sentence'
import { isQuantityStated } from '../../text/figures/match'
import { contains, exactly, roundingOf } from '../../text/figures/tolerance'
import { stemsOf } from '../../text/terms'
import { valueOf, type Fact } from './facts'
import { asksFor, directionOf, subjectOf, type ReadClaim } from './wording'

/** With more figures to combine, almost any number comes out. */
const MOST_OPERANDS = 12
const MOST_CITED_ROWS = 4
const MOST_NAMED_LINES = 6
const MOST_TERMS_SHOWN = 12
/** "From May to July" takes in June. */
export const SPAN = /\b(?:to|through|until|between)\b|\w[–-](?:\p{Lu}|\d{4})/u
/** These ask for what is left of 100%. */
const REMAINDER = /\b(?:lost|rest|remaining|other|not)\b|n['’]t\b/i
export const TOTAL = /^(?:grand |sub-?)?totals?\b/i

/** Arithmetic that code has done, over what the evidence states. */
export interface Working {
  expression: string
  inputs: Fact[]
  /** With the scale of its inputs. A percentage is 6.7, not 0.067. */
  value: number
  /** Of a change between periods: 1 for a rise and -1 for a fall. Otherwise 0. */
  direction: number
}

/** How fully a claim names a fact's row or sentence, from 0 to 1. */
export function namingOf({ label, cell }: Fact, claim: ReadClaim): number {
  const { stems, words } = claim
  const shareOf = (own: string[]): number => own.filter((stem) => stems.has(stem)).length / Math.max(1, own.length)
  if (!cell) {
    const [said, subject] = [new Set(stemsOf(label)), subjectOf(words)]
    return subject.filter((stem) => said.has(stem)).length / Math.max(1, subject.length)
  }
  const isMonthNamed = namesMonth(label, claim)
  if (isMonthNamed !== null) return Number(isMonthNamed && !isOutnamed(cell.column, cell.table.columns, claim))
  // "Total" and "2023" name nothing without their section, column or caption.
  const [own, ...others] = [
    label.replace(/\([^)]*\)|,.*/g, ''),
    cell.section,
    cell.column,
    cell.table.caption ?? '',
  ].map(subjectOf)
  if (own && own.length > 0) return Math.max(shareOf(own), others[1]?.length ? 0.9 * shareOf(others[1]) : 0)
  return Math.max(
    TOTAL.test(label) && stems.has('total') ? 0.6 : 0,
    ...others.map((subject) => Math.min(0.9, 1.5 * shareOf(subject))),
  )
}

/** Whether the claim means another column: it has both words of "Crossings cancelled" and one of "Crossings scheduled". */
export function isOutnamed(column: string, columns: string[], { stems }: ReadClaim): boolean {
  const namedOf = (label: string): Set<string> => new Set(subjectOf(label)).intersection(stems)
  const own = namedOf(column)
  return columns
    .slice(1)
    .map(namedOf)
    .some((other) => other.size > own.size && other.isSupersetOf(own))
}

/** Of rows that are months, those that the claim names or spans. All of them, if it names none. */
export function inMonthsOf<Row>(claim: ReadClaim, rows: Row[], labelOf: (row: Row) => string): Row[] {
  const named = rows.map((row) => namesMonth(labelOf(row), claim))
  if (!named.includes(true)) return rows
  return SPAN.test(claim.words)
    ? rows.slice(named.indexOf(true), named.lastIndexOf(true) + 1)
    : rows.filter((_, index) => named[index])
}

/** Whether the claim names the month that a label such as "May 2024" is. Null for any other label. */
function namesMonth(label: string, { words, dates }: ReadClaim): boolean | null {
  const monthOf = (word: string): number | undefined => {
    const name = MONTH_NAMES.get(word.toLowerCase())
    return name?.english ? name.months[0] : undefined
  }
  const [, name = '', year] = /^(\p{L}+)\.?(?: (\d{4}))?$/u.exec(label) ?? []
  const month = monthOf(name)
  if (month === undefined) return null
  const dated = dates.flatMap(({ readings }) => readings).filter((date) => date.month === month && date.year)
  if (year && dated.length > 0) return dated.some((date) => date.year === Number(year))
  return (words.match(/\p{Lu}\p{L}+/gu) ?? []).some((word) => monthOf(word) === month)
}

/**
 * The sum, difference, ratio, share or percentage change that gives the figure, if any does. It is made only of `own`,
 * the facts that the claim states itself, and of the rows, columns and sentences that it names.
 */
export function derive(
  figure: Figure,
  claim: ReadClaim,
  facts: readonly Fact[],
  own: readonly Fact[],
): Working | undefined {
  // The fewer its digits, the more easily a figure comes out by chance.
  const isLong = (figure.written.match(/[1-9](?:[\d.,]*[1-9])?/)?.[0].replace(/\D/g, '').length ?? 0) > 2
  const least = isLong ? 0.3 : 0.5
  const named = facts.map((fact) => ({ fact, naming: namingOf(fact, claim) })).filter(({ naming }) => naming >= least)
  const best = Math.max(...named.map(({ naming }) => naming))
  const byLine = [
    ...Map.groupBy(
      named.sort((a, b) => b.naming - a.naming),
      ({ fact }) => fact.line,
    ).values(),
  ]
  const lines = byLine.slice(0, MOST_NAMED_LINES).map((line) => line.map(({ fact }) => fact).slice(0, MOST_OPERANDS))
  const closest = lines.filter((_, index) => (byLine[index]?.[0]?.naming ?? 0) >= best - 0.35)
  const inPeriod = (fact: Fact): boolean =>
    claim.periods.length === 0 || fact.years.length === 0 || fact.years.some((year) => claim.periods.includes(year))

  function* workings(): Generator<Working> {
    for (const [a, b] of pairsOf(own)) yield* combine(a, b, figure, claim)
    for (const line of closest) {
      // "Sales rose by 7% in 2023" compares that year with the one before.
      const previous =
        claim.periods.length === 1 && asksFor('change', claim)
          ? line.filter(({ years }) => years[0] === (line.find(inPeriod)?.years[0] ?? 0) - 1)
          : []
      for (const [a, b] of pairsOf([...line.filter(inPeriod), ...previous])) {
        const isAcrossPeriods = previous.includes(a) || previous.includes(b)
        if (inPeriod(a) || inPeriod(b)) yield* combine(a, b, figure, claim, isAcrossPeriods)
      }
      if (asksFor('sum', claim))
        yield* sumOf(line.filter((fact) => inPeriod(fact) && !TOTAL.test(fact.cell?.column ?? '')))
    }
    const operands = [...new Set([...own, ...lines.flat().filter(inPeriod)])]
    for (const [a, b] of pairsOf(operands)) {
      // Prose rounds what a table gives in full, so the two are not mixed.
      const isLevel =
        a.cell && b.cell
          ? a.cell.column === b.cell.column || isSamePeriod(a, b)
          : !a.cell === !b.cell || own.includes(a) || own.includes(b)
      if (
        a.line !== b.line &&
        isLevel &&
        (claim.periods.length < 2 || !isSamePeriod(a, b) || !asksFor('change', claim) || figure.ownYear)
      )
        yield* combine(a, b, figure, claim)
    }
    // One sentence offers so few results that a figure of several digits does not come of it by chance.
    const told = facts.filter((fact) => !fact.cell && isLong && namingOf(fact, claim) > 0)
    for (const [a, b] of pairsOf(told))
      if (a.line === b.line && asksFor('sum', claim) && a.percent === figure.quantity.percent) yield* sumOf([a, b])
    for (const fact of figure.quantity.percent && REMAINDER.test(claim.words) ? facts : []) {
      if (fact.percent && inPeriod(fact) && namingOf(fact, claim) > (/\./.test(figure.written) ? 0 : least))
        yield { expression: `100% − ${operandOf(fact)}`, inputs: [fact], value: 100 - valueOf(fact), direction: 0 }
    }
    yield* sumOf(own.filter(({ percent }) => percent === figure.quantity.percent))
    if (!asksFor('sum', claim)) return
    const cells = facts.filter((fact) => fact.cell && inPeriod(fact) && !TOTAL.test(fact.label))
    for (const column of Map.groupBy(
      cells,
      ({ cell }) => `${cell?.table.caption} ${cell?.table.columns.join()} ${cell?.index}`,
    ).values()) {
      const chosen = column.filter(
        (fact) => subjectOf(fact.label).length > 0 && subjectOf(fact.label).every((stem) => claim.stems.has(stem)),
      )
      yield* sumOf(chosen)
      const isMeant = (fact: Fact): boolean =>
        namingOf({ ...fact, label: '' }, claim) >= least &&
        !isOutnamed(fact.cell?.column ?? '', fact.cell?.table.columns ?? [], claim)
      if (column.some(isMeant)) yield* sumOf(inMonthsOf(claim, column, ({ label }) => label))
    }
  }
  return workings().find((working) => gives(working, figure))
}

/** Citing only a few rows names them too, as a margin or a free cash flow does its two. */
export function deriveFromCited(figure: Figure, claim: ReadClaim, cited: readonly Fact[]): Working | undefined {
  const cells = cited.filter(({ cell, percent }) => cell && !percent)
  const isFew = new Set(cells.map(({ line }) => line)).size <= MOST_CITED_ROWS
  if (!isFew || asksFor('change', claim) || !/[1-9][\d.,]*\d/.test(figure.written)) return undefined
  const periods = figure.ownYear ? [figure.ownYear] : claim.periods
  return pairsOf(cells.filter(({ years }) => years.some((year) => periods.includes(year))))
    .filter(([a, b]) => a.line !== b.line && isSamePeriod(a, b))
    .flatMap(
      ([a, b]) =>
        [
          [a, b],
          [b, a],
        ] as const,
    )
    .flatMap(([a, b]): Working[] => {
      const [x, y, inputs] = [valueOf(a), valueOf(b), [a, b]]
      if (figure.quantity.percent)
        return [{ expression: `${operandOf(a)} / ${operandOf(b)} × 100`, inputs, value: (100 * x) / y, direction: 0 }]
      return [...sumOf(inputs), { expression: `${operandOf(a)} − ${operandOf(b)}`, inputs, value: x - y, direction: 0 }]
    })
    .find(
      (working) =>
        gives(working, figure) &&
        (working.value < 0 === figure.isNegative ||
          (figure.quantity.percent &&
            !figure.isNegative &&
            working.inputs.every(({ label }) => !/loss|income|earnings|profit/i.test(label)))),
    )
}

export function gives({ value }: Pick<Working, 'value'>, figure: Figure): boolean {
  // "About" excuses no digit of a figure that is given to its decimals.
  const text = /\d\.\d\d/.test(figure.written)
    ? figure.text.slice(figure.start).padStart(figure.text.length)
    : figure.text
  return isQuantityStated(text, figure.quantity, [{ value: Math.abs(value), percent: figure.quantity.percent }])
}

/** A lone number only points at a fact. */
export function isArithmetic({ expression }: Working): boolean {
  return /\d\D*[-+−–×*/÷^x·]\D*\d|^sum /.test(expression)
}

function pairsOf(facts: readonly Fact[]): [Fact, Fact][] {
  return facts.flatMap((a, index) => facts.slice(index + 1).map((b): [Fact, Fact] => [a, b]))
}

function isSamePeriod(a: Fact, b: Fact): boolean {
  return a.years.length > 0 && a.years[0] === b.years[0]
}

function* combine(
  a: Fact,
  b: Fact,
  figure: Figure,
  claim: ReadClaim,
  isOnlyChange: boolean = false,
): Generator<Working> {
  const gap = (a.years[0] ?? NaN) - (b.years[0] ?? NaN) || 0
  // Where nothing says which came first, the claim's own direction does.
  const said = asksFor('change', claim) ? directionOf(figure) : 0
  const isFirstLater = gap === 0 ? (valueOf(a) - valueOf(b)) * (said || 1) > 0 : gap > 0
  const order: [Fact, Fact] = isFirstLater ? [a, b] : [b, a]
  const orders: [Fact, Fact][] = gap === 0 ? [order, [order[1], order[0]]] : [order]
  const { percent } = figure.quantity
  for (const [later, earlier] of orders) {
    const [x, y, left, right] = [valueOf(later), valueOf(earlier), operandOf(later), operandOf(earlier)]
    const inputs = [later, earlier]
    // A loss that grows has risen, or fallen, depending on the writer.
    const direction = gap !== 0 && x >= 0 && y >= 0 && !/\bloss/i.test(later.label) ? Math.sign(x - y) : 0
    if (a.percent === b.percent && asksFor('change', claim) && (later === order[0] || said === 0 || x < 0)) {
      if (percent === a.percent) yield { expression: `${left} − ${right}`, inputs, value: x - y, direction }
      if (percent)
        yield {
          expression: `(${left} − ${right}) / ${right.replace(/^\(−(.*)\)$/, '$1')} × 100`,
          inputs,
          value: (100 * (x - y)) / Math.abs(y),
          direction,
        }
    }
    const isRatio = !percent && !/\bper\b|\ban? |\beach\b|times|ratio|\dx\b|fold/i.test(claim.words)
    if (
      isOnlyChange ||
      isRatio ||
      a.percent ||
      b.percent ||
      !asksFor('ratio', claim) ||
      (percent && gap !== 0 && asksFor('change', claim))
    )
      continue
    yield {
      expression: `${left} / ${right}${percent ? ' × 100' : ''}`,
      inputs,
      value: (percent ? 100 : 1) * (x / y),
      direction: 0,
    }
  }
  const isSpan = SPAN.test(claim.words) && namesMonth(a.label, claim) !== null
  if (!isOnlyChange && !isSpan && a.percent === percent && asksFor('sum', claim)) yield* sumOf([a, b])
}

export function* sumOf(inputs: readonly Fact[]): Generator<Working> {
  const [first] = inputs
  if (!first || inputs.length < 2 || inputs.some(({ percent }) => percent !== first.percent)) return
  const expression =
    inputs.length > MOST_TERMS_SHOWN
      ? `sum of ${inputs.length} values of “${first.cell?.column}”`
      : inputs.map(operandOf).join(' + ')
  yield { expression, inputs: [...inputs], value: inputs.reduce((sum, fact) => sum + valueOf(fact), 0), direction: 0 }
}

function operandOf({ text, isNegative, percent }: Fact): string {
  const digits =
    text.replace(/^\D*(?=\.?\d)| ?\)(?=%?$)| ?%$|(?<=\d) ?\(\w\)$/g, '').replace(/ ?\)$/, '') +
    (percent && !/cent/.test(text) ? '%' : '')
  return isNegative ? `(−${digits})` : digits
}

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
