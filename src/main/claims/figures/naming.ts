import { monthCalled } from '../../text/figures/dates'
import type { Fact } from './facts'
import { subjectOf, type ReadClaim } from './wording'

/** "From May to July" takes in June. */
export const SPAN = /\b(?:to|through|until|between)\b|\w[–-](?:\p{Lu}|\d{4})/u
export const TOTAL = /^(?:grand |sub-?)?totals?\b/i

/** A table's labels recur in each of its cells, and its cells are asked about for each figure of each claim. */
const subjects = new WeakMap<object, Map<string, string[]>>()

/** `subjectOf` some words of a fact's table or sentence. */
export function subjectAt({ cell, line }: Fact, words: string): string[] {
  const known = subjects.get(cell?.table ?? line) ?? new Map<string, string[]>()
  const subject = known.get(words) ?? subjectOf(words)
  subjects.set(cell?.table ?? line, known.set(words, subject))
  return subject
}

/** How fully a claim names a fact's row or sentence, from 0 to 1. */
export function namingOf(fact: Fact, claim: ReadClaim): number {
  const { label, cell } = fact
  const { stems, subject } = claim
  const shareOf = (own: string[]): number => own.filter((stem) => stems.has(stem)).length / Math.max(1, own.length)
  if (!cell) {
    const said = subjectAt(fact, label)
    return subject.filter((stem) => said.includes(stem)).length / Math.max(1, subject.length)
  }
  const isMonthNamed = namesMonth(label, claim)
  if (isMonthNamed !== null) return Number(isMonthNamed && !isOutnamed(cell.column, cell.table.columns, claim))
  // "Total" and "2023" name nothing without their section, column or caption.
  const [own, ...others] = [
    label.replace(/\([^)]*\)|,.*/g, ''),
    cell.section,
    cell.column,
    cell.table.caption ?? '',
  ].map((words) => subjectAt(fact, words))
  if (own && own.length > 0) return Math.max(shareOf(own), others[1]?.length ? 0.9 * shareOf(others[1]) : 0)
  return Math.max(
    TOTAL.test(label) && stems.has('total') ? 0.6 : 0,
    ...others.map((other) => Math.min(0.9, 1.5 * shareOf(other))),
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
export function namesMonth(label: string, { words, dates }: ReadClaim): boolean | null {
  const monthOf = (word: string): number | undefined => {
    const name = monthCalled(word.toLowerCase())
    return name?.english ? name.months[0] : undefined
  }
  const [, name = '', year] = /^(\p{L}+)\.?(?: (\d{4}))?$/u.exec(label) ?? []
  const month = monthOf(name)
  if (month === undefined) return null
  const dated = dates.flatMap(({ readings }) => readings).filter((date) => date.month === month && date.year)
  if (year && dated.length > 0) return dated.some((date) => date.year === Number(year))
  return (words.match(/\p{Lu}\p{L}+/gu) ?? []).some((word) => monthOf(word) === month)
}

/** The years that a total is over: "from 2020 to 2022" takes in 2021. */
export function yearsSpanned({ periods, words }: ReadClaim): number[] {
  if (periods.length < 2 || !SPAN.test(words)) return periods
  const first = Math.min(...periods)
  return Array.from({ length: Math.max(...periods) - first + 1 }, (_, index) => first + index)
}

export function isInPeriod(fact: Fact, periods: readonly number[]): boolean {
  return periods.length === 0 || fact.years.length === 0 || fact.years.some((year) => periods.includes(year))
}
