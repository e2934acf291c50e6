import { SCALE_WORDS, YEAR } from '../format/figures'
import { isOpenDoubt, textOf } from '../report/reading'
import type { Chart, Sentence, TableBlock } from '../report/schema'
import { shownTable, type Amount } from '../report/tables'

export interface Point {
  /** Places among the chart's `labels` and `series`. */
  label: number
  series: number
  /** In the chart's unit. */
  value: number
  /** As its cell has it, with its row and column. */
  text: string
  /** Its cell's sentence or, where it depends on several, the first that is doubted. */
  sentence: Sentence
  isDoubted: boolean
}

/** What a chart shows, all of it read from its table. */
export interface ChartData extends Pick<Chart, 'kind' | 'title'> {
  /** In order along the axis. `at` is a year, a time or a number where the labels give one, and otherwise a count. */
  labels: { text: string; at: number }[]
  series: string[]
  points: Point[]
  /** What the values measure and, in a scatter chart, what the other axis does. */
  valueAxis: string
  labelAxis: string
  /** What a reader must know of it: which values are left out, and how doubts are marked. */
  notes: string[]
  /** Its text alternative. */
  description: string
}

export const CHART_KINDS: Record<Chart['kind'], string> = {
  bar: 'Bar chart',
  line: 'Line chart',
  scatter: 'Scatter chart',
}
/** As many as there are colours to tell apart. */
const MOST_SERIES = 8
const MOST_DESCRIBED = 12

/** Null where the table has no chart, or no figure in the chart's columns. */
export function chartDataOf(table: TableBlock, marksDoubts: boolean = true): ChartData | null {
  const { chart } = table
  if (!chart) return null
  const { kind, title, x, y } = chart
  const isByRow = chart.isByRow && kind !== 'scatter'
  const { columns, rows } = shownTable(table)
  const wordsAt = (row: number, column: number): string => table.rows[row]?.[column]?.map(textOf).join(' ') ?? ''
  const headingOf = (column: number): string => columns[column]?.label ?? ''

  const cells = rows.flatMap((row, at) =>
    y.flatMap((column) => {
      const { amount, sentences = [] } = row[column] ?? {}
      const across = kind === 'scatter' ? row[x] : undefined
      const [first] = sentences
      if (!amount || !first || (kind === 'scatter' && !across?.amount)) return []
      const sentence = [...sentences, ...(across?.sentences ?? [])].find(isOpenDoubt) ?? first
      const [name, heading] = [wordsAt(at, across ? 0 : x), headingOf(column)]
      const place = across
        ? `${x === 0 ? '' : `${name}: `}${headingOf(x)} ${wordsAt(at, x)},`
        : `${name}${name && heading && ','}`
      return {
        ...measured(amount, `${name} ${heading}`),
        ...(isByRow
          ? { labelKey: column, label: heading, seriesKey: at, series: name }
          : { labelKey: at, label: name, seriesKey: column, series: heading }),
        text: `${place} ${heading}${across ? '' : ':'} ${wordsAt(at, column)}`.trim(),
        sentence,
      }
    }),
  )
  // One axis has one unit. Accounts give the currency only on some rows.
  const [commonest = []] = [...Map.groupBy(cells, ({ suffix }) => suffix).values()].toSorted(
    (a, b) => b.length - a.length,
  )
  const currency = commonest.find((cell) => cell.currency)?.currency ?? ''
  const alike = commonest.filter((cell) => cell.currency === '' || cell.currency === currency)
  const seriesKeys = [...new Set(alike.map(({ seriesKey }) => seriesKey))].slice(0, MOST_SERIES)
  const drawn = alike.filter(({ seriesKey }) => seriesKeys.includes(seriesKey))
  const [first] = drawn
  if (!first) return null

  const named = [...new Map(drawn.map(({ labelKey, label }) => [labelKey, label]))]
  const places =
    kind === 'scatter'
      ? named.map(([row]) => rows[row]?.[x]?.amount?.value ?? 0)
      : positionsOf(named.map(([, text]) => text))
  // Bars keep the table's order, which may be a ranking, unless that is time running backwards.
  const arePeriods = kind !== 'scatter' && places !== null && named.every(([, text]) => A_YEAR.test(text))
  const isBackwards = arePeriods && places.every((at, index) => at < (places[index - 1] ?? Infinity))
  const isPlaced = places !== null && (kind !== 'bar' || isBackwards)
  // "Year ended December 31" is said once, under the years.
  const openings = new Set(named.map(([, text]) => /^(.{6,}?),? \d{4}$/.exec(text)?.[1]))
  const [opening = ''] = arePeriods && openings.size === 1 ? openings : []
  const labels = named
    .map(([key, text], index) => ({ key, text, at: isPlaced ? (places[index] ?? 0) : index }))
    .toSorted((a, b) => a.at - b.at)
  const series = seriesKeys.map((key) => drawn.find(({ seriesKey }) => seriesKey === key)?.series ?? '')
  const power = Math.min(...drawn.map((cell) => cell.power))
  const points = drawn
    .map(({ labelKey, seriesKey, value, text, sentence }): Point => ({
      label: labels.findIndex(({ key }) => key === labelKey),
      series: seriesKeys.indexOf(seriesKey),
      value: value / 10 ** power,
      text,
      sentence,
      isDoubted: marksDoubts && isOpenDoubt(sentence),
    }))
    .toSorted((a, b) => a.series - b.series || a.label - b.label)

  // The first heading may end in the table's unit, or be nothing else, as "$ million" is.
  const stated = /(?<=\().+(?=\)$)|^[^(]*(?:\p{Sc}|illion|thousand)[^(]*$/iu.exec(headingOf(0))?.[0]
  const ofTable = power === 0 && !first.suffix ? stated : undefined
  const name = series.length === 1 ? first.series : ''
  const unit = [currency, SCALE_WORDS[power], first.suffix, ofTable].filter(
    (part) => part && !name.includes(part) && (part === ofTable || !ofTable?.includes(part)),
  )
  const left = cells.filter((cell) => !drawn.includes(cell))
  const listed = (all: { text: string }[], most: number): string =>
    [
      ...all.slice(0, most).map(({ text }) => text),
      ...(all.length > most ? [`and ${all.length - most} more`] : []),
    ].join('; ')
  const why = alike.length > drawn.length ? `a chart holds ${MOST_SERIES} series in one unit` : 'the unit differs'
  return {
    kind,
    title,
    labels: labels.map(({ text, at }) => ({ text: opening ? text.slice(-4) : text, at })),
    series,
    points,
    valueAxis: name && unit.length > 0 ? `${name} (${unit.join(' ')})` : name || unit.join(' '),
    labelAxis: kind === 'scatter' ? headingOf(x) : opening,
    notes: [
      ...(left.length > 0 ? [`Not drawn, as ${why}: ${listed(left, 2)}.`] : []),
      ...(points.some(({ isDoubted }) => isDoubted) ? ['A hollow mark is a doubted value.'] : []),
    ],
    description: `${CHART_KINDS[kind]}${title && `: ${title}`}. ${listed(points, MOST_DESCRIBED)}.`,
  }
}

/** With the unit that its row's or its column's label gives, where it has none of its own. */
function measured(amount: Amount, label: string): Pick<Amount, 'value' | 'power' | 'currency' | 'suffix'> {
  const stated = label.match(/\([^()]*\)|\bin \p{L}+s\b|%/gu)?.join(' ') ?? ''
  const suffix = amount.suffix || (stated.includes('%') ? '%' : '')
  const said = Object.entries(SCALE_WORDS).find(([, word]) => stated.toLowerCase().includes(word))
  const added = amount.power === 0 && suffix !== '%' ? Number(said?.[0] ?? 0) : 0
  const currency = amount.currency || (/\p{Sc}/u.exec(stated)?.[0] ?? '')
  return { value: amount.value * 10 ** added, power: amount.power + added, currency, suffix }
}

const A_YEAR = new RegExp(YEAR)

/** Where labels that are all numbers, dates or periods lie on a scale. Null for names. */
function positionsOf(labels: string[]): number[] | null {
  const yearOf = (label: string): number => Number(A_YEAR.exec(label)?.[0])
  const readings = [
    (label: string) => (label === '' ? NaN : Number(label)),
    (label: string) => (label.replace(A_YEAR, '') === labels[0]?.replace(A_YEAR, '') ? yearOf(label) : NaN),
    (label: string) => yearOf(label) + (Number(/\bQ([1-4])\b/.exec(label)?.[1]) - 1) / 4,
    (label: string) => Date.parse(DATE.exec(label)?.[0] ?? ''),
  ]
  const found = readings.map((read) => labels.map(read))
  return found.find((all) => all.every(Number.isFinite) && new Set(all).size === all.length) ?? null
}

const DATE =
  /^\d{4}-\d\d(?:-\d\d)?|(?:\d\d? )?\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\p{L}*\.?,? (?:\d\d?, )?\d{4}$/iu

/** Whether time runs across these columns and not down the rows, so that each row is a series. */
export function runsAcross(headings: string[], rowLabels: string[]): boolean {
  return headings.length > 1 && headings.every((one) => A_YEAR.test(one)) && !rowLabels.every((one) => A_YEAR.test(one))
}
