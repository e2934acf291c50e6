import { splitBefore } from '../lists'

/** "1 file", "1,200 files". */
export function countOf(count: number, singular: string, plural: string = `${singular}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? singular : plural}`
}

/** One line of at most `limit` characters, cut between words where there are any. */
export function shorten(text: string, limit: number): string {
  const line = text.replace(/\s+/g, ' ').trim()
  if (line.length <= limit) return line
  const cut = line.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')
  const lastSpace = cut.lastIndexOf(' ')
  return `${lastSpace > limit / 2 ? cut.slice(0, lastSpace) : cut}…`
}

export function upperFirst(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

/** The first of each list, then the second of each, and so on, so that cutting the end costs every list alike. */
export function interleave<Item>(lists: Item[][]): Item[] {
  return lists
    .flatMap((list) => list.map((item, rank) => ({ item, rank })))
    .toSorted((a, b) => a.rank - b.rank)
    .map(({ item }) => item)
}

/** The last part of a path, with either kind of separator. */
export function baseNameOf(path: string): string {
  return path.split(/[\\/]/).findLast((part) => part !== '') ?? path
}

const MOST_RANGES_NAMED = 8

/** "3 and 4", "1–9 and 12". `numbers` are in order. */
export function listOfRanges(numbers: readonly number[], nameOf: (number: number) => string = String): string {
  const names = splitBefore(numbers, (number, run) => run.at(-1) !== number - 1).flatMap((run) =>
    run.length > 2 ? `${nameOf(run[0])}–${nameOf(run.at(-1) ?? 0)}` : run.map(nameOf),
  )
  const named = names.length > MOST_RANGES_NAMED ? [...names.slice(0, MOST_RANGES_NAMED), 'others'] : names
  return new Intl.ListFormat('en-GB').format(named)
}

/** "p. 60", "pp. 1–9 and 12". */
export function listOfPages(pages: readonly number[]): string {
  const distinct = [...new Set(pages)].toSorted((a, b) => a - b)
  return `${distinct.length === 1 ? 'p.' : 'pp.'} ${listOfRanges(distinct)}`
}

/** From 0: a to z, then aa. */
export function lettersFor(index: number): string {
  return (index < 26 ? '' : lettersFor(Math.floor(index / 26) - 1)) + String.fromCharCode(97 + (index % 26))
}

/** "30 June 2023", from an ISO date. */
export function dayOf(date: string): string {
  return new Date(date).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' })
}
