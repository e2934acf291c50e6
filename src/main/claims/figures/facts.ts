import { CURRENCY } from '@shared/format/figures'
import { readableLabel } from '@shared/report/tables'
import type { Query, QuotedTable } from '@shared/report/schema'
import { settingOf, type Excerpt } from '../../text/evidence'
import { readDates } from '../../text/figures/dates'
import { declaredScales, isYear, plainDigits, withoutNoteMark, type Reading } from '../../text/figures/figure'
import { figuresIn, yearsIn } from '../../text/figures/in-sentence'
import { readNumerals } from '../../text/figures/quantities'
import { statedIn, type Stated } from '../../text/figures/stated'
import { sentenceTextsOf } from '@shared/report/split-sentences'
import { stemsOf, termsOf } from '../../text/terms'

/** A number that the evidence states, with all that decides what it means. */
export interface Fact {
  /** As written. */
  text: string
  /** Never negative, and without the scale of its table. */
  readings: Reading[]
  isNegative: boolean
  percent: boolean
  hasCurrency: boolean
  /** What its table's unit may multiply it by, the likeliest first. */
  scales: number[]
  /** Its table or its own words leave no doubt of the scale. */
  isScaleSure: boolean
  /** The years that it may be for. Empty where nothing says. */
  years: number[]
  /** Its row's label, or its sentence. */
  label: string
  /** What its row or sentence shares with no other, to group by. */
  line: object
  cell: { table: QuotedTable; section: string; column: string; index: number } | null
  /** Null for what the user said. */
  excerpt: Excerpt | null
}

/** What some evidence states. */
export interface Evidenced {
  facts: Fact[]
  /** Its numbers and dates outside the cells of figures, read generously. */
  stated: Stated
}

const MONEY = new RegExp(CURRENCY, 'u')
/** A label's own unit, which the table's does not scale. */
const UNSCALED = /\((?:numbers?|no\.|#|count|units?|x|times|actual|(?:in )?(?:years|months|days|ones|whole \w+))\)/i
/** Seldom in the table's unit, though "Revenue per segment" is. */
const QUOTIENT = /\bper\b|\bratio\b|\bEPS\b/i
const COUNT = /\b(?:number of|employees|headcount|shares?)\b/i
const PERCENTAGE = /%|\bper ?cent/i

const known = new WeakMap<Excerpt, Evidenced>()

export function statedBy(excerpts: readonly Excerpt[], premises: readonly string[] = []): Evidenced {
  const each = [
    ...excerpts.map((excerpt) => {
      const evidenced = known.get(excerpt) ?? read(excerpt)
      known.set(excerpt, evidenced)
      return evidenced
    }),
    { facts: premises.flatMap((text) => factsInProse(text, null)), stated: statedIn([...premises]) },
  ]
  return {
    facts: each.flatMap(({ facts }) => facts),
    stated: {
      numbers: each.flatMap(({ stated }) => stated.numbers),
      dates: each.flatMap(({ stated }) => stated.dates),
    },
  }
}

/** With its sign and its likeliest scale. */
export function valueOf({ readings, isNegative, scales }: Fact): number {
  return (isNegative ? -1 : 1) * (readings[0]?.value ?? 0) * (scales[0] ?? 1)
}

/** Such as "5,120 (Sales, 2023, in millions)". */
export function describeFact(fact: Fact): string {
  return fact.cell ? `${fact.text} (${placeOfFact(fact)})` : `“${fact.text}”`
}

export function placeOfFact({ cell, label, scales }: Fact): string {
  if (!cell) return label
  return [label || cell.section, readableLabel(cell.column), scales[0] !== 1 && cell.table.unit]
    .filter(Boolean)
    .join(', ')
}

const SQL_CONDITION = /(?:[<>=]|\b(?:between|and|like|in|limit)\b)\s*(?:\([-\d.,\s']*\)|'[^']*'|-?[\d.]+)/gi

/** The numbers that a query gave. A number that its author typed into it is no result, though a claim may repeat a condition. */
function readResult({ sql, columns, rows, unit }: Query, excerpt: Excerpt): Evidenced {
  const typed = new Set(
    sql
      .replace(SQL_CONDITION, '')
      .match(/(?<![\w"])\d[\d.]*(?:e\d+)?/gi)
      ?.map(Number),
  )
  const table = { caption: null, unit, columns: ['', ...columns], rows: [] }
  // A count or a ratio is not in its table's unit.
  const mayBeUnscaled = /\bcount\s*\(|\//i.test(sql)
  const labels = rows.map((row) =>
    row
      .filter((value, index) =>
        typeof value === 'string'
          ? !sql.replace(SQL_CONDITION, '').includes(value)
          : /year/i.test(columns[index] ?? '') && isYear(String(value)),
      )
      .join(' '),
  )
  const facts = rows.flatMap((row, position) => {
    const texts = row.map((value) =>
      typeof value === 'number' && !typed.has(Math.abs(value))
        ? value.toLocaleString('en-US', { maximumSignificantDigits: 15 })
        : '',
    )
    const line = [labels[position] ?? '', ...texts]
    return line.flatMap((_, index) => factInCell(line, index, '', table, excerpt) ?? [])
  })
  const years = facts.map(({ text }) => text.replace(',', '')).filter(isYear)
  return {
    facts: mayBeUnscaled
      ? facts.map((fact) => ({ ...fact, scales: [...new Set([1, ...fact.scales])], isScaleSure: false }))
      : facts,
    stated: statedIn([
      excerpt.title,
      ...labels,
      ...years,
      ...(sql.match(SQL_CONDITION) ?? []).map((one) => one.replace(/[<>=]/, '')),
    ]),
  }
}

function read(excerpt: Excerpt): Evidenced {
  if (excerpt.query) return readResult(excerpt.query, excerpt)
  const { table, title, published, before, quote, after } = excerpt
  if (!table) {
    return { facts: factsInProse([before, quote, after].join('\n'), excerpt), stated: statedIn([settingOf(excerpt)]) }
  }
  const facts: Fact[] = []
  const words: string[] = []
  let section = table.section ?? ''
  for (const row of table.rows) {
    const own = row.map((_, index) => factInCell(row, index, section, table, excerpt))
    facts.push(...own.filter((fact) => fact !== null))
    // Words with numbers in them may be in the table's unit too.
    words.push(...row.flatMap((cell, index) => (own[index] || cell === '' ? [] : `${cell} (${table.unit ?? ''})`)))
    facts.push(
      ...row.flatMap((cell, index) => (own[index] || !/\p{Sc}|%/u.test(cell) ? [] : factsInProse(cell, excerpt))),
    )
    if (row.slice(1).every((cell) => cell === '')) section = row[0] ?? ''
  }
  const head = plainDigits(
    [title, published, table.caption, table.section, ...table.columns].filter(Boolean).join('\n'),
  )
  const [ofHead, ofWords] = [statedIn([head]), statedIn(words)]
  // The 31 of a column's "December 31," backs no sum.
  const days = new Set(ofHead.dates.map(({ day }) => day))
  const numbers = [
    ...ofHead.numbers.map((one) => (days.has(one.value) ? { ...one, day: true } : one)),
    ...ofWords.numbers,
  ]
  return { facts, stated: { numbers, dates: [...ofHead.dates, ...ofWords.dates] } }
}

function factInCell(row: string[], index: number, section: string, table: QuotedTable, excerpt: Excerpt): Fact | null {
  const written = row[index] ?? ''
  const text = plainDigits(withoutNoteMark(written))
  const [quantity, another] = readNumerals(text)
  if (!quantity || another || isYear(text) || (index === 0 && row.length > 1)) return null
  const around = text.slice(0, quantity.start) + text.slice(quantity.end)
  if (/\p{L}/u.test(around.split(MONEY).join(''))) return null

  const label = row
    .slice(0, index)
    .filter((cell, at) => at === 0 || /\p{L}{2}/u.test(cell))
    .join(' ')
    .trim()
  const column = table.columns[index] ?? ''
  const isPercentage = (words: string): boolean => PERCENTAGE.test(words.replace(/\d ?%/g, '').replace(/except.*/i, ''))
  const hasCurrency = MONEY.test(text)
  const percent =
    quantity.percent ||
    around.includes('%') ||
    (!hasCurrency && [label, column, section, table.unit ?? ''].some(isPercentage))
  const hasCents = /\.\d\d\b/.test(text)
  return {
    text: written,
    readings: quantity.readings,
    isNegative: /[-(]/.test(text.slice(0, quantity.start)),
    percent,
    hasCurrency,
    ...(percent || quantity.scale > 1
      ? { scales: [1], isScaleSure: true }
      : scalesOf([label, column, section], table.unit, hasCents)),
    years:
      [column, label, section, table.columns[0], table.caption]
        .map((words) => periodsIn(words ?? ''))
        .find(({ length }) => length > 0) ?? [],
    label,
    line: row,
    cell: { table, section, column, index },
    excerpt,
  }
}

/** The nearest label with a unit decides: the row's, then the column's, the section's and the table's. */
function scalesOf(labels: string[], unit: string | null, hasCents: boolean): Pick<Fact, 'scales' | 'isScaleSure'> {
  for (const label of labels) {
    const [scale] = declaredScales(label)
    if (scale !== undefined) return { scales: [scale], isScaleSure: true }
    // "Shares used in earnings per share" are counted in the table's unit.
    if ((UNSCALED.test(label) || QUOTIENT.test(label)) && !/\bshares\b/i.test(label))
      return { scales: [1], isScaleSure: label === labels[0] && (hasCents || UNSCALED.test(label)) }
  }
  const [main = '', exception = ''] = (unit ?? '').split(/\b(?:except|unless)\b/i)
  const scales = declaredScales(`(${unit})`)
  if (scales.length === 0) return { scales: [1], isScaleSure: false }
  const excepted = new Set(termsOf(exception).map(({ stem }) => stem))
  const mayBeExcepted =
    (hasCents && exception !== '') ||
    /\brate$/i.test(labels[1] ?? '') ||
    labels.some((label) => COUNT.test(label) || stemsOf(label).some((stem) => excepted.has(stem))) ||
    /^(?:shares|options|units|awards)\b(?! and)/i.test(main)
  if (mayBeExcepted) return { scales: hasCents ? [1, ...scales] : [...scales, 1], isScaleSure: false }
  return { scales, isScaleSure: scales.length === 1 && !/otherwise/i.test(exception) }
}

/** A year that ends in January or February often goes by the name of the one before. */
function periodsIn(label: string): number[] {
  const early = readDates(plainDigits(label)).flatMap(({ readings }) =>
    readings.filter(({ month, day }) => month < 3 && day),
  )
  return [...yearsIn(label), ...early.flatMap(({ year }) => (year ? year - 1 : []))]
}

function factsInProse(prose: string, excerpt: Excerpt | null): Fact[] {
  return prose
    .split('\n')
    .flatMap(sentenceTextsOf)
    .flatMap((sentence) => {
      const line = {}
      return figuresIn(sentence).amounts.map((figure) => ({
        text: figure.written,
        readings: figure.quantity.readings,
        isNegative: figure.isNegative,
        percent: figure.quantity.percent,
        hasCurrency: figure.hasCurrency,
        scales: [1],
        isScaleSure: figure.quantity.scale > 1 || declaredScales(prose).length === 0,
        years: figure.ownYear === null ? [] : [figure.ownYear],
        label: sentence,
        line,
        cell: null,
        excerpt,
      }))
    })
}
