import { monthCalled } from '../../text/figures/dates'
import { stemsOf } from '../../text/terms'
import type { Fact } from './facts'
import { subjectOf, type ReadClaim } from './wording'

/** "From May to July" takes in June. */
export const SPAN = /\b(?:to|through|until|between)\b|\w[–-](?:\p{Lu}|\d{4})/u
export const TOTAL = /^(?:grand |sub-?)?totals?\b/i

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

export function isInPeriod(fact: Fact, periods: readonly number[]): boolean {
  return periods.length === 0 || fact.years.length === 0 || fact.years.some((year) => periods.includes(year))
}
