import { settingOf, type Excerpt } from '../../text/evidence'
import { textAfter, textBefore, type DateParts } from '../../text/figures/figure'
import { yearsIn, type Figure } from '../../text/figures/in-sentence'
import { convertedFor, isDateStated, isQuantityStated, isStated } from '../../text/figures/match'
import type { Stated } from '../../text/figures/stated'
import { hedgeAround } from '../../text/figures/tolerance'
import { coverageBy, stemsOf } from '../../text/terms'
import { derive, gives, isArithmetic, type Working } from './derive'
import { describeFact, statedBy, valueOf, type Fact } from './facts'
import { isInPeriod, namingOf, subjectAt } from './naming'
import { recompute } from './recompute'
import { asksFor, compareSigns, directionOf, directionTo, periodsOf, readClaim, type ReadClaim } from './wording'

/** A sentence with this much of a claim's wording, and a claim with this much of the sentence's, tell the same fact. */
const SAME_WORDING = 0.85

const SCALES = [1, 1e3, 1e6, 1e9, 1e12]

interface FigureDoubt {
  /** As the claim writes it. */
  figure: string
  reason: string
}

export interface FigureCheck {
  /** Only where code is certain: the same cell or statement with another value, scale, sign or period. */
  contradiction: string | null
  /** The figures that are neither found nor recomputed. */
  doubts: FigureDoubt[]
  workings: Working[]
}

interface FigureGrounds {
  cited: readonly Excerpt[]
  /** What reasoning may also build on: the evidence cited elsewhere in its report, and what the user said. */
  others?: readonly Excerpt[]
  premises?: readonly string[]
  /** Arithmetic that its writer gave with it, or that a judge did. A lone number points at a fact. */
  offered?: readonly string[]
  /** Arithmetic from elsewhere in its report, whose result it may restate. */
  worked?: readonly Working[]
}

type Finding =
  { contradiction: string } | { doubt: string; isFirm?: true } | { working: Working } | { fact: Fact | null }

/** Finds each figure of a claim in its evidence, derives it, finds it contradicted, or does not find it. */
export function checkFigures(text: string, place: string | null, grounds: FigureGrounds): FigureCheck {
  const claim = readClaim(text, place)
  const check: FigureCheck = { contradiction: null, doubts: [], workings: [] }
  if (claim.amounts.length + claim.years.length + claim.dates.length === 0) return check
  const { cited, others = [], premises, offered = [], worked = [] } = grounds
  const { facts, stated } = statedBy([...new Set([...cited, ...others])], premises)
  const converted = convertedFor(text, cited.map(settingOf)).map((value) => ({ value }))
  const prose = { ...stated, numbers: [...stated.numbers, ...converted] }

  const found = new Map(claim.amounts.map((figure) => [figure, find(figure, claim, facts, prose)]))
  const own = [...found.values()].flatMap((finding) => (finding && 'fact' in finding && finding.fact) || [])
  const given = offered.reduce<Working[]>(
    (steps, expression) => steps.concat(recompute(expression, facts, [...steps, ...worked]) ?? []),
    [],
  )

  const citedFacts = statedBy(cited).facts

  /** What becomes of a figure that no fact states as the claim does. */
  function workOut(figure: Figure, first: Finding | undefined): Finding {
    const against = first ?? otherValue(figure, claim, citedFacts, own)
    const offer = offeredFor(figure, first, given) ?? restatedBy(figure, claim, worked)
    const isOpen = !offer && !first && !(against && 'contradiction' in against)
    const working = derive(figure, claim, facts, own, isOpen ? citedFacts : []) ?? offer
    if (!working)
      return against ?? { doubt: notFound(figure.written, cited) + describeResult(given.findLast(isArithmetic)) }
    if (directionOf(figure) * working.direction >= 0) return isArithmetic(working) ? { working } : { fact: null }
    const [way, size] = [working.direction > 0 ? 'rise' : 'fall', figure.written.replace(/^[-−]/, '')]
    return {
      doubt: `The evidence shows a ${way} of ${size}: ${working.inputs.toReversed().map(describeFact).join(' to ')}.`,
    }
  }

  for (const [figure, first] of found) {
    const finding = first && 'fact' in first ? (wrongWay(figure, first.fact, own) ?? first) : workOut(figure, first)
    if ('fact' in finding) {
      const { fact } = finding
      const sql = fact?.excerpt?.query?.sql
      if (sql) check.workings.push({ expression: sql, inputs: [fact], value: valueOf(fact), direction: 0 })
    } else if ('working' in finding) check.workings.push(finding.working)
    else if ('contradiction' in finding && others.length === 0) check.contradiction ??= finding.contradiction
    else
      check.doubts.push({ figure: figure.written, reason: 'doubt' in finding ? finding.doubt : finding.contradiction })
  }

  const periods = new Set([...facts.flatMap(({ years }) => years), ...stated.numbers.map(({ value }) => value)])
  const lacking = [
    ...claim.years.filter(
      (year) => !isStated(year, stated.numbers) && !yearsIn(year.written).some((one) => periods.has(one)),
    ),
    ...claim.dates.filter(
      ({ readings }) => !readings.some((date) => isDateStated(date, stated) || isImplied(date, facts, stated)),
    ),
  ]
  check.doubts.push(...lacking.map(({ written }) => ({ figure: written, reason: notFound(written, cited) })))
  return check
}

/** "Fell to $5 from $4" has both of its figures right. */
function wrongWay(figure: Figure, fact: Fact | null, own: readonly Fact[]): Finding | undefined {
  if (!fact?.cell || fact.isNegative) return undefined
  const [earlier, another] = own.filter(
    ({ line, years }) => line === fact.line && (years[0] ?? NaN) < (fact.years[0] ?? NaN),
  )
  if (!earlier || another || earlier.isNegative || directionTo(figure) * (valueOf(fact) - valueOf(earlier)) >= 0)
    return undefined
  return { doubt: `The table shows a move the other way: ${describeFact(earlier)} to ${describeFact(fact)}.` }
}

function describeResult(working: Working | undefined): string {
  return working
    ? ` Its arithmetic gives ${working.value.toLocaleString('en-US', { maximumSignificantDigits: 7 })}.`
    : ''
}

function notFound(figure: string, cited: readonly Excerpt[]): string {
  return `“${figure}” is ${cited.length > 0 ? 'not in the cited passage' : 'in no cited passage'}, and could not be recomputed from it.`
}

/** "December 31, 2023 and 2022" gives two dates, and a column headed by a year alone is for the day that ends it. */
function isImplied({ year, month, day = 0 }: DateParts, facts: readonly Fact[], { dates, numbers }: Stated): boolean {
  if (year === undefined || new Date(year, month, 0).getDate() !== day) return false
  const isYearStated =
    numbers.some(({ value }) => value === year) && !dates.some((date) => date.year === year && date.day)
  return (
    isYearStated &&
    (dates.some((date) => date.month === month && date.day === day) ||
      facts.some(({ cell, years }) => cell && years.includes(year)))
  )
}

/** `scales` are tried in place of the fact's own. */
function matches(figure: Figure, fact: Fact, scales: readonly number[] = fact.scales): boolean {
  if (fact.percent && (figure.hasCurrency || figure.quantity.scale > 1)) return false
  if (figure.quantity.percent && !fact.percent && (fact.hasCurrency || (fact.isScaleSure && fact.scales[0] !== 1)))
    return false
  const numbers = fact.readings.flatMap(({ value }) =>
    scales.map((scale) => ({ value: value * scale, percent: fact.percent })),
  )
  return isQuantityStated(figure.text, figure.quantity, numbers)
}

/** The best that any fact with the figure's digits can say of it. Undefined if none has them. */
function find(figure: Figure, claim: ReadClaim, facts: readonly Fact[], prose: Stated): Finding | undefined {
  const periods = periodsOf(figure, claim)
  const cells = facts.filter(({ cell }) => cell)
  const namesRow = cells.some((fact) => namingOf(fact, claim) === 1)
  const findings = cells.flatMap((fact): Finding[] => {
    const isExact = matches(figure, fact)
    const hasDigits = isExact || matches(figure, fact, SCALES)
    const naming = hasDigits ? namingOf(fact, claim) : 0
    // Another row's figure is not the named row's.
    if (!hasDigits || (naming === 0 && (!isExact || (namesRow && claim.amounts.length === 1)))) return []
    const shows = `The table shows ${describeFact(fact)}`
    const against = (isSure: boolean, why: string): Finding =>
      isSure && naming >= 0.5 ? { contradiction: why } : { doubt: why, ...(isSure && { isFirm: true }) }
    if (!isInPeriod(fact, periods)) {
      const meant = cells.find(
        (other) => other.line === fact.line && other.years.length > 0 && isInPeriod(other, periods),
      )
      if (!isExact || naming < 0.5) return []
      const why = `${shows}${meant ? `, and ${describeFact(meant)}` : ', for another period'}.`
      return [meant && periods.length === 1 ? against(true, why) : { doubt: why, isFirm: true }]
    }
    if (!isExact) {
      const isBare = figure.quantity.scale === 1
      // "640 stores" is a count, whatever the table says of its sums.
      const noun = stemsOf(textAfter(figure.text, figure.end)).slice(0, 2)
      if (
        isBare &&
        !figure.hasCurrency &&
        !fact.hasCurrency &&
        noun.some((stem) => subjectAt(fact, fact.label).includes(stem))
      )
        return [{ fact }]
      const fault = isBare
        ? 'the scale is missing'
        : fact.isScaleSure
          ? 'the scale differs'
          : 'it does not state that scale'
      return [against(fact.isScaleSure && (figure.hasCurrency || !isBare), `${shows}: ${fault}.`)]
    }
    const signs = compareSigns(figure, claim, fact)
    const why = `${shows}: the sign differs.`
    return [signs === 'same' ? { fact } : signs === 'opposite' ? { contradiction: why } : { doubt: why }]
  })
  const inCell = findings.find((finding) => 'fact' in finding)
  if (inCell || !isStated(figure, prose.numbers))
    return inCell ?? findings.find((finding) => 'doubt' in finding) ?? findings[0]
  const told = facts.filter((fact) => !fact.cell && matches(figure, fact))
  const [elsewhen] =
    periods.length === 1 &&
    told.every((fact) => !isInPeriod(fact, periods) && yearsIn(fact.label).includes(periods[0] ?? 0))
      ? told
      : []
  return elsewhen
    ? { doubt: `The passage gives “${elsewhen.text}” for ${elsewhen.years[0]}.` }
    : { fact: told[0] ?? null }
}

/** A pointer at a fact settles what code found unclear about it, but not what code found wrong. */
function offeredFor(figure: Figure, first: Finding | undefined, given: readonly Working[]): Working | undefined {
  const isFirm = first && ('contradiction' in first || 'isFirm' in first)
  for (const working of isFirm ? [] : given) {
    const { inputs, value } = working
    const [fact] = inputs
    if (!fact) continue
    // Where the table states no scale, the model's reading of it stands.
    const isOpen = inputs.every(
      ({ cell, isScaleSure, scales }) => cell && !isScaleSure && (scales[0] === 1 || !isArithmetic(working)),
    )
    if (!isArithmetic(working)) {
      if (matches(figure, fact, isOpen ? SCALES : fact.scales)) return working
      continue
    }
    const isShare = /[/÷]/.test(working.expression) && !/\b100\b(?!%)/.test(working.expression)
    const factors = figure.quantity.percent ? (isShare ? [100] : [1, 100]) : isOpen ? SCALES : [1]
    const factor = factors.find((by) => gives({ value: value * by }, figure))
    if (factor) return { ...working, value: value * factor }
  }
  return undefined
}

/** A summary repeats a result without its arithmetic. Only the same subject tells it from a chance likeness. */
function restatedBy(figure: Figure, claim: ReadClaim, worked: readonly Working[]): Working | undefined {
  const isDistinct = /[1-9][\d.,]*\d/.test(figure.written)
  const related = worked.filter(
    ({ inputs }) => inputs.some((fact) => namingOf(fact, claim) > 0) || (isDistinct && claim.isCell),
  )
  return offeredFor(
    figure,
    undefined,
    /[1-9]/.test(figure.written) ? (isDistinct ? [...related, ...worked] : related) : [],
  )
}

/** The cell or the statement that the claim is plainly about, where it has another value. */
function otherValue(
  figure: Figure,
  claim: ReadClaim,
  facts: readonly Fact[],
  own: readonly Fact[],
): Finding | undefined {
  const periods = periodsOf(figure, claim)
  const { subject } = claim
  const isAlike = (fact: Fact): boolean =>
    fact.percent === figure.quantity.percent && !own.includes(fact) && isInPeriod(fact, periods)
  const isWorkedOut = (label: string): boolean =>
    (['change', 'sum', 'quotient'] as const).some(
      (operation) => asksFor(operation, claim) && !asksFor(operation, { words: label }),
    )
  const meant = facts.filter((fact) => {
    const { cell, label, excerpt } = fact
    if (!isAlike(fact) || subject.length === 0 || figure.isCompared || isWorkedOut(label)) return false
    if (!cell) {
      const words = (text: string): string => text.replace(/\S*\d\S*/g, ' ')
      return (
        coverageBy([label], words(claim.words)) >= SAME_WORDING &&
        coverageBy([words(claim.words)], words(label)) >= SAME_WORDING / 2 &&
        fact.hasCurrency === figure.hasCurrency &&
        claim.periods.every((year) => yearsIn(label).includes(year)) &&
        subject.length > 1
      )
    }
    const setting = new Set(stemsOf([label, cell.section, cell.column, cell.table.caption, excerpt?.title].join(' ')))
    return (
      namingOf(fact, claim) === 1 &&
      subject.every((stem) => setting.has(stem)) &&
      periods.length <= 1 &&
      !(periods.length === 1 && fact.years.length === 0 && cell.column !== '')
    )
  })
  const [fact] = meant
  if (!fact || (meant.length > 1 && (!fact.cell || periods.length > 0))) return undefined
  // A figure that is cut off where it should be rounded is a slip, and the judge's to weigh.
  const isNear = meant.some((one) =>
    figure.quantity.readings.some(({ value, step }) => Math.abs(value - Math.abs(valueOf(one))) < step),
  )
  const source = fact.cell
    ? `The table shows ${meant.slice(0, 3).map(describeFact).join(' and ')}`
    : `The passage says ${describeFact(fact)}`
  const why = `${source}, not “${figure.written}”.`
  const isHedged =
    hedgeAround(textBefore(figure.text, figure.quantity.start), textAfter(figure.text, figure.end)) !== null
  return isNear || isHedged || (fact.cell && claim.amounts.length > 1 + own.length)
    ? { doubt: why }
    : { contradiction: why }
}
