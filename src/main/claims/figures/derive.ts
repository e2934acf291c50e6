import type { Figure } from '../../text/figures/in-sentence'
import { isQuantityStated } from '../../text/figures/match'
import { valueOf, type Fact } from './facts'
import {
  inMonthsOf,
  isInPeriod,
  isOutnamed,
  namesMonth,
  namingOf,
  SPAN,
  subjectAt,
  TOTAL,
  yearsSpanned,
} from './naming'
import { asksFor, directionOf, isLevel, isOutflow, periodsOf, type ReadClaim } from './wording'

/** With more figures to combine, almost any number comes out. */
const MOST_OPERANDS = 12
const MOST_CITED_ROWS = 4
const MOST_NAMED_LINES = 6
const MOST_TERMS_SHOWN = 12
/** These ask for what is left of 100%. */
const REMAINDER = /\b(?:lost|rest|remaining|other|not)\b|n['’]t\b/i

/** Arithmetic that code has done, over what the evidence states. */
export interface Working {
  expression: string
  inputs: Fact[]
  /** With the scale of its inputs. A percentage is 6.7, not 0.067. */
  value: number
  /** Of a change between periods: 1 for a rise and -1 for a fall. Otherwise 0. */
  direction: number
}

/**
 * The sum, difference, ratio, share or percentage change that gives the figure, if any does. It is made only of `own`,
 * the facts that the claim states itself, and of the rows, columns and sentences that it names. Where the `cited` rows
 * are few, that names them too, as it does the two of a margin or a free cash flow.
 */
export function derive(
  figure: Figure,
  claim: ReadClaim,
  facts: readonly Fact[],
  own: readonly Fact[],
  cited: readonly Fact[],
): Working | undefined {
  // The fewer its digits, the more easily a figure comes out by chance.
  const digits = figure.written.match(/[1-9](?:[\d.,]*[1-9])?/)?.[0].replace(/\D/g, '').length ?? 0
  const isLong = digits > 2
  const least = isLong ? 0.3 : 0.5
  const { percent } = figure.quantity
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
  const inPeriod = (fact: Fact): boolean => isInPeriod(fact, claim.periods)
  const periods = periodsOf(figure, claim)
  const changedIn = claim.periods.length === 1 ? claim.periods : periods
  // "Buybacks and dividends of $1,803 million" has no word for a sum.
  const mayBeSum = isLong && !percent && /\band\b/.test(claim.words) && isLevel(figure, claim)

  function* workings(): Generator<Working> {
    for (const [a, b] of pairsOf(own)) yield* combine(a, b, figure, claim)
    const ownLines = own.map(({ line }) =>
      facts.filter((fact) => fact.cell && fact.line === line).slice(0, MOST_OPERANDS),
    )
    for (const line of [...closest, ...ownLines]) {
      for (const [a, b] of pairsOf(line)) {
        // "Sales rose by 7% in 2023" compares that year with the one before.
        const gap = gapBetween(a, b)
        const isYearOnYear = changedIn.length === 1 && Math.abs(gap) === 1 && isInPeriod(gap > 0 ? a : b, changedIn)
        if (inPeriod(a) && inPeriod(b)) yield* combine(a, b, figure, claim)
        else if (isYearOnYear) yield* changesOf(a, b, figure, claim)
      }
      if (asksFor('sum', claim) || (mayBeSum && claim.periods.length > 1))
        yield* sumOf(
          line.filter((fact) => isInPeriod(fact, yearsSpanned(claim)) && !TOTAL.test(fact.cell?.column ?? '')),
        )
    }
    const operands = [...new Set([...own, ...lines.flat().filter(inPeriod)])]
    for (const [a, b] of pairsOf(operands)) {
      // Prose rounds what a table gives in full, so the two are not mixed.
      const isAlike =
        a.cell && b.cell
          ? a.cell.column === b.cell.column || isSamePeriod(a, b)
          : !a.cell === !b.cell || own.includes(a) || own.includes(b)
      if (
        a.line !== b.line &&
        isAlike &&
        (claim.periods.length < 2 || !isSamePeriod(a, b) || !asksFor('change', claim) || figure.ownYear)
      )
        yield* combine(a, b, figure, claim)
      if (mayBeSum && a.line !== b.line && isSamePeriod(a, b) && !a.percent && a.isNegative === b.isNegative)
        yield* sumOf([a, b])
    }
    // One sentence offers so few results that a figure of several digits does not come of it by chance.
    const told = facts.filter((fact) => !fact.cell && isLong && namingOf(fact, claim) > 0)
    for (const [a, b] of pairsOf(told))
      if (a.line === b.line && asksFor('sum', claim) && a.percent === percent) yield* sumOf([a, b])
    for (const fact of percent && REMAINDER.test(claim.words) ? facts : []) {
      if (fact.percent && inPeriod(fact) && namingOf(fact, claim) > (/\./.test(figure.written) ? 0 : least))
        yield { expression: `100% − ${operandOf(fact)}`, inputs: [fact], value: 100 - valueOf(fact), direction: 0 }
    }
    yield* sumOf(own.filter((fact) => fact.percent === percent))
    const cells = asksFor('sum', claim)
      ? facts.filter((fact) => fact.cell && inPeriod(fact) && !TOTAL.test(fact.label))
      : []
    for (const column of Map.groupBy(
      cells,
      ({ cell }) => `${cell?.table.caption} ${cell?.table.columns.join()} ${cell?.index}`,
    ).values()) {
      const isNamed = (subject: string[]): boolean =>
        subject.length > 0 && subject.every((stem) => claim.stems.has(stem))
      yield* sumOf(column.filter((fact) => isNamed(subjectAt(fact, fact.label))))
      const isMeant = (fact: Fact): boolean =>
        namingOf({ ...fact, label: '' }, claim) >= least &&
        !isOutnamed(fact.cell?.column ?? '', fact.cell?.table.columns ?? [], claim)
      if (column.some(isMeant)) yield* sumOf(inMonthsOf(claim, column, ({ label }) => label))
    }
    if (/[1-9][\d.,]*\d/.test(figure.written) && isLevel(figure, claim))
      yield* acrossRows(cited, periods, percent).filter(
        // No word of the claim says what is done, so the sign has to fit too.
        ({ value, inputs }) => value < 0 === figure.isNegative || inputs.every(isOutflow),
      )
  }
  const ownPeriod = figure.ownYear ? [figure.ownYear] : []
  return workings().find(
    (working) => gives(working, figure) && working.inputs.some((fact) => isInPeriod(fact, ownPeriod)),
  )
}

/** What a few rows come to in one of the periods. */
function* acrossRows(facts: readonly Fact[], periods: number[], isShare: boolean): Generator<Working> {
  const cells = facts.filter(({ cell, percent }) => cell && !percent)
  if (new Set(cells.map(({ line }) => line)).size > MOST_CITED_ROWS) return
  const meant = cells.filter((fact) => fact.years.length > 0 && isInPeriod(fact, periods))
  for (const period of Map.groupBy(meant, ({ years }) => years[0]).values()) {
    for (const [a, b] of pairsOf(period).filter(([one, other]) => one.line !== other.line)) {
      if (isShare) yield* [ratioOf(a, b, true), ratioOf(b, a, true)]
      else yield* sumOf([a, b])
      // What is in brackets is taken away by adding it.
      if (!isShare && a.isNegative === b.isNegative) yield* [differenceOf(a, b), differenceOf(b, a)]
    }
    if (!isShare && new Set(period.map(({ line }) => line)).size === period.length) yield* sumOf(period)
  }
}

export function gives({ value }: Pick<Working, 'value'>, figure: Figure): boolean {
  // A division by zero would be within the tolerance of any figure.
  if (!Number.isFinite(value)) return false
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

/** How many years `a` is later than `b`, or 0 where either has none. */
function gapBetween(a: Fact, b: Fact): number {
  return (a.years[0] ?? NaN) - (b.years[0] ?? NaN) || 0
}

/** Whichever of a change, a ratio and a sum the claim's words ask for. */
function* combine(a: Fact, b: Fact, figure: Figure, claim: ReadClaim): Generator<Working> {
  const { percent } = figure.quantity
  yield* changesOf(a, b, figure, claim)
  const gap = gapBetween(a, b)
  const isRatio = percent
    ? gap === 0 || !asksFor('change', claim)
    : asksFor('quotient', claim) || /\ban? /i.test(claim.words)
  if (isRatio && !a.percent && !b.percent && asksFor('ratio', claim)) {
    if (gap >= 0) yield ratioOf(a, b, percent)
    if (gap <= 0) yield ratioOf(b, a, percent)
  }
  const isSpan = SPAN.test(claim.words) && namesMonth(a.label, claim) !== null
  if (!isSpan && a.percent === percent && asksFor('sum', claim)) yield* sumOf([a, b])
}

function* changesOf(a: Fact, b: Fact, figure: Figure, claim: ReadClaim): Generator<Working> {
  if (a.percent !== b.percent || !asksFor('change', claim)) return
  const [gap, said] = [gapBetween(a, b), directionOf(figure)]
  const isBySize = [a, b].every(/\b(?:widen|narrow)/i.test(claim.words) ? ({ isNegative }) => isNegative : isOutflow)
  const read = (fact: Fact): Fact => (isBySize ? { ...fact, isNegative: false } : fact)
  // Where nothing says which came first, the claim's own direction does.
  const isFirstLater = gap === 0 ? (valueOf(read(a)) - valueOf(read(b))) * (said || 1) > 0 : gap > 0
  const order: [Fact, Fact] = isFirstLater ? [a, b] : [b, a]
  const isEitherWay = gap === 0 && (said === 0 || read(order[1]).isNegative)
  for (const inputs of isEitherWay ? [order, [order[1], order[0]] satisfies Fact[]] : [order]) {
    const [later = a, earlier = b] = inputs.map(read)
    const { expression, value } = differenceOf(later, earlier)
    // A loss that grows has risen, or fallen, depending on the writer.
    const isPlain = isBySize || !(later.isNegative || earlier.isNegative || /\bloss/i.test(later.label))
    const direction = gap !== 0 && isPlain ? Math.sign(value) : 0
    if (figure.quantity.percent === a.percent) yield { expression, inputs, value, direction }
    if (figure.quantity.percent)
      yield {
        expression: `(${expression}) / ${operandOf({ ...earlier, isNegative: false })} × 100`,
        inputs,
        value: (100 * value) / Math.abs(valueOf(earlier)),
        direction,
      }
  }
}

function differenceOf(a: Fact, b: Fact): Working {
  return {
    expression: `${operandOf(a)} − ${operandOf(b)}`,
    inputs: [a, b],
    value: valueOf(a) - valueOf(b),
    direction: 0,
  }
}

function ratioOf(a: Fact, b: Fact, isShare: boolean): Working {
  const [part = a, whole = b] = [a, b].map((fact) => (isOutflow(fact) ? { ...fact, isNegative: false } : fact))
  return {
    expression: `${operandOf(part)} / ${operandOf(whole)}${isShare ? ' × 100' : ''}`,
    inputs: [a, b],
    value: (isShare ? 100 : 1) * (valueOf(part) / valueOf(whole)),
    direction: 0,
  }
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

export function operandOf({ text, isNegative, percent }: Fact): string {
  const digits =
    text.replace(/^\D*(?=\.?\d)| ?\)(?=%?$)| ?%$|(?<=\d) ?\(\w\)$/g, '').replace(/ ?\)$/, '') +
    (percent && !/cent/.test(text) ? '%' : '')
  return isNegative ? `(−${digits})` : digits
}
