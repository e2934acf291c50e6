const LANGUAGES = 'en de fr es pt it nl sv da nb fi pl cs ro hu tr id ru uk el ar he hi th'.split(' ')

export interface MonthName {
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

/** By lower-case name. */
export const MONTH_NAMES: ReadonlyMap<string, MonthName> = allNames()
