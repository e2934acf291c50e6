// Dates and reporting periods, as documents word them.
import { dayOf } from '@shared/format/words'
import { isoDateOf } from './fields'

export const MONTH = String.raw`(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?`
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`
const YEAR = String.raw`(?:19|20)\d\d`
/** A whole date that can be read only one way. Match it ignoring case. */
export const DATE = String.raw`(?:\b(?:${DAY} (?:(?:day )?of )?${MONTH}|${MONTH} ?${DAY}) ?,? ?${YEAR}|\b${YEAR}-\d\d-\d\d)(?!\d)`
const ANY_DATE = new RegExp(DATE, 'gi')

const ORDINALS = ['first', 'second', 'third', 'fourth']
const QUARTER = String.raw`(?:(?<ordinal>${ORDINALS.join('|')})[- ](?:fiscal )?quarter|Q(?<number>[1-4]))`
const FISCAL = String.raw`(?:fiscal(?: year)?|financial year|FY) ?`
const AND_YEAR = String.raw`(?<whole>,? (?:and|&) (?:the )?(?:full|fiscal)(?: fiscal)?(?:[- ]year)?)?`
const NAMED_YEAR = String.raw`(?<fiscal>${FISCAL})?(?<year>${YEAR}|(?<=FY ?)\d\d)(?!\d)`
/** Where two start at the same place, the one listed first says more. */
const PERIODS = [
  String.raw`\b(?<span>quarter|half[- ]year|year|(?:three|six|nine|twelve) months) end(?:ed|ing) (?<end>${DATE})`,
  String.raw`\b${QUARTER}${AND_YEAR},? ?(?:of |for )?${NAMED_YEAR}`,
  String.raw`\b${NAMED_YEAR} ?${QUARTER}\b${AND_YEAR}`,
  String.raw`\b(?=${FISCAL})${NAMED_YEAR}`,
  String.raw`\b(?<fiscal>full[- ]year )(?<year>${YEAR})\b`,
].map((pattern) => new RegExp(pattern, 'i'))

/** The whole dates in a text, as ISO dates. */
export function datesIn(text: string): string[] {
  return (text.match(ANY_DATE) ?? []).flatMap((date) => {
    const spaced = date.replace(/ (?:day )?of /i, ' ').replace(/ ?, ?/, ' ')
    const iso = isoDateOf(spaced.replace(/(?<=[a-z.])(?=\d)/i, ' '))
    return iso?.includes('-') ? iso : []
  })
}

export function withoutDates(text: string): string {
  return text.replace(ANY_DATE, '')
}

/** The first reporting period that a text names, in one wording: "fiscal 2022", "second quarter of 2023". */
export function periodIn(text: string): string | null {
  const [first] = PERIODS.map((pattern) => pattern.exec(text))
    .filter((match) => match !== null)
    .sort((a, b) => a.index - b.index)
  if (!first?.groups) return null
  const { span, end = '', ordinal, number, whole, fiscal, year = '' } = first.groups
  if (span) return datesIn(end).map((date) => `${span.toLowerCase()} ended ${dayOf(date)}`)[0] ?? null
  const named = `${fiscal ? 'fiscal ' : ''}${year.padStart(4, '20')}`
  const quarter = ordinal?.toLowerCase() ?? ORDINALS[Number(number) - 1]
  if (!quarter) return named
  return whole ? `${quarter} quarter and full year ${year}` : `${quarter} quarter of ${named}`
}
