import type { Figure } from '../../text/figures/in-sentence'
import { isQuantityStated } from '../../text/figures/match'
import { valueOf, type Fact } from './facts'
import { inMonthsOf, isInPeriod, isOutnamed, namesMonth, namingOf, SPAN, TOTAL } from './naming'
import { asksFor, directionOf, subjectOf, type ReadClaim } from './wording'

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
  const inPeriod = (fact: Fact): boolean => isInPeriod(fact, claim.periods)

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
    const lacksRatioWords = !percent && !/\bper\b|\ban? |\beach\b|times|ratio|\dx\b|fold/i.test(claim.words)
    if (
      isOnlyChange ||
      lacksRatioWords ||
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

export function operandOf({ text, isNegative, percent }: Fact): string {
  const digits =
    text.replace(/^\D*(?=\.?\d)| ?\)(?=%?$)| ?%$|(?<=\d) ?\(\w\)$/g, '').replace(/ ?\)$/, '') +
    (percent && !/cent/.test(text) ? '%' : '')
  return isNegative ? `(−${digits})` : digits
}
