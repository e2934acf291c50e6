import type { DateParts } from '../../text/figures/figure'

const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday']

/**
 * The dates that an article gives only relative to its own, which is taken to be the first full date in it:
 * "on Wednesday", "yesterday", and "in June" across a new year.
 */
export function impliedDates(text: string, dates: DateParts[]): DateParts[] {
  const dateline = datelineIn(dates)
  if (dateline?.year === undefined || dateline.day === undefined) return []
  const { year, month, day } = dateline

  const daysEarlier = (count: number): Date => new Date(Date.UTC(year, month - 1, day - count))
  const named = WEEKDAYS.map((_, count) => daysEarlier(count)).filter(
    (date, count) =>
      text.includes(WEEKDAYS[date.getUTCDay()] ?? '') || (count === 1 && /yesterday|last night/i.test(text)),
  )
  const acrossNewYear = dates
    .filter((date) => date.year === undefined && Math.abs(date.month - month) >= 6)
    .map((date) => ({ ...date, year: year + Math.sign(month - date.month) }))
  return [
    ...named.map((date) => ({ year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() })),
    ...acrossNewYear,
  ]
}

/** What "next year" and "last year" mean in an article that gives its own date. */
export function impliedYears(text: string, dates: DateParts[]): number[] {
  const year = datelineIn(dates)?.year
  if (year === undefined) return []
  return [...(/\blast year\b/i.test(text) ? [year - 1] : []), ...(/\bnext year\b/i.test(text) ? [year + 1] : [])]
}

function datelineIn(dates: DateParts[]): DateParts | undefined {
  return dates.find(({ year, day }) => year !== undefined && day !== undefined)
}
