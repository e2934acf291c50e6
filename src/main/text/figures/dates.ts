import { textAfter, textBefore, type DateParts, type WrittenDate } from './figure'

const YEAR = '(?:1\\d|2[01])\\d\\d'
const DAY = '(?:3[01]|[12]\\d|0?[1-9])'
const ORDINAL = '(?:st|nd|rd|th|er|º|°)?'
const UNTIL = '(?: ?- ?| (?:to|and|or|through|until|&|bis|und|au|et|al|y) )'
/** Keeps the 10 of "March 10,000" or "March 10%" from being a day. */
const NUMBER_ENDS = '(?![\\d%]|[.,:]\\d{1,3}(?!\\d)| (?:%|percent|per cent|[mb]illion))'

const DAYS_BEFORE = new RegExp(
  `(?<![\\d\\p{Sc}]|\\d[.,:])(?:(${DAY})${ORDINAL}\\.?${UNTIL})?(${DAY})${ORDINAL}(?:\\.? ?|-|/| of | de )$`,
  'u',
)
const DAYS_AFTER = new RegExp(
  `^(?:\\.? ?|-| the )(${DAY})${ORDINAL}(?:${UNTIL}(${DAY})${ORDINAL})?${NUMBER_ENDS}(?![a-z])`,
)
const YEAR_AFTER = new RegExp(`^(?:\\.? ?,?\\s{0,2}|-|/| of | del? )(${YEAR})(?!\\d|[.,]\\d{3}|%|[mk]\\b| [mb]illion)`)
const SHORT_YEAR_AFTER = /^(?:-|,? ')(\d\d)(?!\d)/
const YEAR_BEFORE = new RegExp(`(?<!\\d)(${YEAR})[.,]?[ /-]$`)

/** Dates with no month name. Each pattern has the groups `year`, `month` and `day`, or some of them. */
const NUMERIC_FORMS: { pattern: RegExp; eitherOrder?: boolean; loose?: boolean }[] = [
  { pattern: new RegExp(`(?<!\\d)(?<year>${YEAR})([-/.])(?<month>\\d\\d?)\\2(?<day>\\d\\d?)(?!\\d)`, 'g') },
  {
    pattern: new RegExp(`(?<!\\d[-/.]?)(?<day>\\d\\d?)([-/]|\\. ?)(?<month>\\d\\d?)\\2(?<year>${YEAR})(?!\\d)`, 'g'),
    eitherOrder: true,
  },
  { pattern: /(?<![\d/])(?<day>\d\d?)\/(?<month>\d\d?)\/(?<year>\d\d)(?![\d/])/g, eitherOrder: true },
  {
    pattern: /(?<!\d[-.]?)(?<day>\d\d?)([-.])(?<month>\d\d?)\2(?<year>\d\d)(?![-.]?\d)/g,
    eitherOrder: true,
    loose: true,
  },
  { pattern: /(?<!\d)(?:(?<year>\d{4}) ?[年년] ?)?(?<month>\d\d?) ?[月월](?: ?(?<day>\d\d?) ?[日号일])?/g },
  { pattern: /(?:(?:ngày )?(?<!\d)(?<day>\d\d?) )?tháng (?<month>\d\d?)(?!\d)(?:(?:,? năm |\/|, )(?<year>\d{4}))?/giu },
  { pattern: /(?<=ngày )(?<day>\d\d?)[/-](?<month>\d\d?)(?![/-]?\d)/giu },
  { pattern: new RegExp(`(?<![\\d/]|tháng )(?<month>\\d\\d?)/(?<year>${YEAR})(?![\\d/])`, 'g') },
  { pattern: new RegExp(`(?<!\\d)(?<year>${YEAR})[-/](?<month>\\d\\d)(?![-/]?\\d)`, 'g'), loose: true },
  { pattern: /(?<![\d/])(?<day>\d\d?)\/(?<month>\d\d?)(?![\d/])/g, eitherOrder: true, loose: true },
]

/** Each of those forms has this, and most texts do not. */
const IN_NUMERIC_FORM = /\d(?:[-/]|\. ?)\d|[月월]|tháng/i

/** Every date of a text. A range of days is two dates with one span. */
export function readDates(text: string): WrittenDate[] {
  const named: WrittenDate[] = []
  let end = 0
  // Every indexed word comes through here, and `matchAll` would make an object for each.
  for (const word of text.match(/[\p{L}\p{M}]{3,}/gu) ?? []) {
    end = text.indexOf(word, end) + word.length
    const name = monthCalled(word.toLowerCase())
    if (name) named.push(...datesAround(text, word, end - word.length, name))
  }
  return IN_NUMERIC_FORM.test(text) ? [...named, ...numericDates(text)] : named
}

function numericDates(text: string): WrittenDate[] {
  return NUMERIC_FORMS.flatMap(({ pattern, eitherOrder = false, loose = false }) =>
    [...text.matchAll(pattern)].flatMap(({ 0: written, index, groups = {} }) => {
      const month = Number(groups.month)
      const day = groups.day === undefined ? undefined : Number(groups.day)
      const readings = yearsOf(groups.year)
        .flatMap((year): DateParts[] => [
          { year, month, day },
          ...(eitherOrder ? [{ year, month: day ?? 0, day: month }] : []),
        ])
        .filter(isPossible)
      return readings.length === 0 ? [] : [{ start: index, end: index + written.length, readings, loose }]
    }),
  )
}

function datesAround(text: string, word: string, index: number, name: MonthName): WrittenDate[] {
  const daysBefore = DAYS_BEFORE.exec(textBefore(text, index))
  const daysAfter = DAYS_AFTER.exec(textAfter(text, index + word.length))
  const dayFirst = daysBefore && datesWith(daysBefore, index - daysBefore[0].length, index + word.length)
  const monthFirst = daysAfter && datesWith(daysAfter, index, index + word.length + daysAfter[0].length)
  if (!dayFirst || !monthFirst) return dayFirst ?? monthFirst ?? datesWith([], index, index + word.length)
  // In "10 March 12 people died" and "won 3-1 March 12, 2019" only the year tells which number is the day.
  const monthLeads = monthFirst[0]?.readings[0]?.year !== undefined && dayFirst[0]?.readings[0]?.year === undefined
  const [likely, unlikely] = monthLeads ? [monthFirst, dayFirst] : [dayFirst, monthFirst]
  return [...likely, ...unlikely.map((date) => ({ ...date, loose: true }))]

  function datesWith([, ...captured]: (string | undefined)[], start: number, end: number): WrittenDate[] {
    const days = captured.filter((day) => day !== undefined).map(Number)
    const after = YEAR_AFTER.exec(textAfter(text, end)) ?? SHORT_YEAR_AFTER.exec(textAfter(text, end))
    const before = after || start < index ? null : YEAR_BEFORE.exec(textBefore(text, start))
    const year = (after ?? before)?.[1]
    const certainty = certaintyOf(word, name, days.length > 0, after !== null)
    // "Oct4" and "OCT-4" are a gene.
    const isName = after === null && start === index && /^-?\d/.test(textAfter(text, index + word.length))
    if (certainty === 'no date') return []
    const span = { start: start - (before?.[0].length ?? 0), end: end + (after?.[0].length ?? 0) }
    return (days.length > 0 ? days : [undefined]).map((day) => ({
      ...span,
      readings: yearsOf(year).flatMap((each) => name.months.map((month) => ({ year: each, month, day }))),
      loose: certainty === 'possible' || isName,
    }))
  }
}

function certaintyOf(
  word: string,
  name: MonthName,
  hasDay: boolean,
  hasYear: boolean,
): 'certain' | 'possible' | 'no date' {
  if (hasDay && hasYear) return 'certain'
  const otherWord = name.english ? /^(?:may|march|mar|august)$/.test(word) : name.abbreviated
  if (otherWord) return hasYear || (hasDay && !name.english) ? 'possible' : 'no date'
  return hasDay || hasYear ? 'certain' : 'possible'
}

function yearsOf(written: string | undefined): (number | undefined)[] {
  if (written === undefined) return [undefined]
  return written.length === 2 ? [2000 + Number(written), 1900 + Number(written)] : [Number(written)]
}

function isPossible({ month, day = 1 }: DateParts): boolean {
  return month >= 1 && month <= 12 && day >= 1 && day <= 31
}

const LANGUAGES = 'en de fr es pt it nl sv da nb fi pl cs ro hu tr id ru uk el ar he hi th'.split(' ')

interface MonthName {
  months: number[]
  /** Short names are often other words too: "ago", "set", "out". */
  abbreviated: boolean
  english: boolean
}

function namesIn(language: string, width: 'long' | 'short'): [string, number][] {
  // Many languages inflect a month that follows a day.
  return [undefined, 'numeric' as const].flatMap((day) => {
    const format = new Intl.DateTimeFormat(language, { month: width, day, calendar: 'gregory', timeZone: 'UTC' })
    return Array.from({ length: 12 }, (_, index): [string, number] => {
      const name = format.formatToParts(Date.UTC(2001, index, 15)).find(({ type }) => type === 'month')?.value ?? ''
      return [name.toLowerCase().replace(/\.$/, ''), index + 1]
    })
  })
}

function allNames(): Map<string, MonthName> {
  const names = new Map<string, MonthName>([['sept', { months: [9], abbreviated: true, english: true }]])
  for (const language of LANGUAGES) {
    for (const width of ['long', 'short'] as const) {
      for (const [name, month] of namesIn(language, width)) {
        const known = names.get(name) ?? { months: [], abbreviated: width === 'short', english: language === 'en' }
        names.set(name, { ...known, months: [...new Set([...known.months, month])] })
      }
    }
  }
  return names
}

let monthNames: Map<string, MonthName> | undefined

/** `word` is in lower case. The names are gathered at the first use, since that would delay every program's start. */
export function monthCalled(word: string): MonthName | undefined {
  return (monthNames ??= allNames()).get(word)
}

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
