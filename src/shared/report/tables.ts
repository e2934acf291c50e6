import { CURRENCY, SCALE_WORDS, YEAR } from '../format/figures'
import { unitAt } from '../format/units'
import { textOf } from './reading'
import type { Sentence, TableBlock } from './schema'

/** A cell that holds one number. */
export interface Amount {
  /** In full: "$1.2 million" is 1,200,000, and "6.7%" is 6.7. A scale that only the heading gives is not applied. */
  value: number
  currency: string
  /** The power of ten that a word such as "million" stands for. */
  power: number
  /** What follows the number and its scale: "%", "kg". */
  suffix: string
  /** Without separators, and with a decimal point. */
  digits: string
  /** The sign, bracket or "~" before the digits. */
  opening: string
}

interface ShownCell {
  /** The block's own, in which a number may be written another way. Their citations are all there. */
  sentences: Sentence[]
  amount: Amount | null
  /** Those of its citations that do not stand with the row. */
  citations: number[]
}

export interface ShownTable {
  /** A heading is its label with the unit that its cells share. Numeric columns align right. */
  columns: { heading: string; isNumeric: boolean; label: string }[]
  rows: ShownCell[][]
  /** For each row, what its figures or all its cells cite, to be shown once. */
  rowCitations: number[][]
}

/** A table as it is read: with one unit and precision a column, wherever that changes no value and feigns no digits. */
export function shownTable({ header, rows }: Pick<TableBlock, 'header' | 'rows'>): ShownTable {
  const texts = rows.map((row) => header.map((_, column) => (row[column] ?? []).map(textOf).join(' ').trim()))
  const hasDecimalComma = texts.flat().some((text) => FIGURE.test(text) && DECIMAL_COMMA.test(text))
  const columns = header.map((label, column) => {
    const own = texts.map((row) => row[column] ?? '')
    const amounts = own.map((text) => amountIn(text, hasDecimalComma))
    const heading = readableLabel(label)
    const isNumeric = column > 0 && areQuantities(heading, own)
    const isRegular = isNumeric && !hasDecimalComma && own.every((text, row) => amounts[row] ?? BLANK.test(text))
    return {
      heading,
      label: heading,
      isNumeric,
      amounts,
      texts: own,
      ...(isRegular && inOneUnit(heading, own, amounts)),
    }
  })

  const rowCitations = rows.map((row, at) => {
    const cited = row.map(citedBy)
    const citing = cited.filter((numbers) => numbers.length > 0)
    const ofFigures = cited.filter((_, column) => columns[column]?.isNumeric && columns[column].amounts[at]).flat()
    const ofAll = citing.length > 1 ? citing.flat().filter((one) => citing.every((own) => own.includes(one))) : []
    return [...new Set([...ofFigures, ...ofAll])].toSorted((a, b) => a - b)
  })
  // A "Source" column has citations and no words, and shows them already.
  const inSourceCells = rows.map((row, at) => row.filter((_, column) => texts[at]?.[column] === '').flatMap(citedBy))
  return {
    columns: columns.map(({ heading, label, isNumeric }) => ({ heading, label, isNumeric })),
    rows: rows.map((row, at) =>
      columns.map(({ amounts, texts: shown }, column): ShownCell => {
        const [cell, text] = [row[column] ?? [], shown[at] ?? '']
        const reworded = (one: Sentence): Sentence => ({
          ...one,
          spans: [{ text, style: one.spans[0]?.style ?? 'plain' }],
        })
        return {
          sentences: text === texts[at]?.[column] ? cell : cell.map((one, index) => (index ? one : reworded(one))),
          amount: amounts[at] ?? null,
          citations: citedBy(cell).filter((number) => text === '' || !rowCitations[at]?.includes(number)),
        }
      }),
    ),
    rowCitations: rowCitations.map((all, at) => all.filter((number) => !inSourceCells[at]?.includes(number))),
  }
}

function citedBy(cell: Sentence[]): number[] {
  return [...new Set(cell.flatMap(({ citations }) => citations))]
}

/** A label of several tiers as one phrase: "December 31, › 2020" is "December 31, 2020". */
export function readableLabel(label: string): string {
  return label.replace(/(?<=[,:]|\b(?:[Ee]nded|[Ee]nding|of|at)) › | › (?=[\p{Ll}(])/gu, ' ').replaceAll(' › ', ', ')
}

const FIGURE = new RegExp(
  String.raw`^(?<before>[~≈]? ?[-−–+(]?) ?(?<currency>${CURRENCY})? ?(?<sign>[-−–+(]?) ?` +
    String.raw`(?<digits>\d+(?:[.,]\d+|[ \u00a0\u202f]\d{3})*|\.\d+) ?\)?` +
    String.raw`(?<scale> ?(?:thousand|million|billion|trillion|bn|mn)\b|(?<=\p{Sc}.*) ?[kKmMB]\b)?` +
    String.raw` ?(?<suffix>[%x×]|${CURRENCY}|(?<= )(?:\p{Ll}[\p{L}/²]{0,11}|[MGT]Wh?))?\)?$`,
  'u',
)
const DECIMAL_COMMA = /\d,(?:\d{1,2}|\d{4,})(?![\d,.])|\d\.\d{3},\d|(?<![\d,])0,\d/
const POWERS: Record<string, number> = { k: 3, th: 3, m: 6, b: 9, tr: 12 }
/** Says that there is no value. */
const BLANK = /^(?:[-–—]*|n\/?[am]|n\.[am]\.|not \p{L}+)$/iu

function amountIn(text: string, hasDecimalComma: boolean): Amount | null {
  const {
    before = '',
    currency = '',
    sign = '',
    digits: written,
    scale = '',
    suffix = '',
  } = FIGURE.exec(text)?.groups ?? {}
  if (written === undefined || text.includes('(') !== text.includes(')')) return null
  const pointed = hasDecimalComma ? written.replace(/[.,]/g, (mark) => (mark === ',' ? '.' : ',')) : written
  if (!/^(?:\d{1,3}(?:(?:,\d\d)*[,\s]\d{3})+|\d*)(?:\.\d+)?$/.test(pointed)) return null
  const [digits, opening, word] = [pointed.replace(/[,\s]/g, ''), before + sign, scale.trim().toLowerCase()]
  const power = POWERS[word.slice(0, 2)] ?? POWERS[word.slice(0, 1)] ?? 0
  const value = Number(`${/[-−–(]/.test(opening) ? '-' : ''}${digits}e${power}`) || 0
  return { value, currency, power, suffix, digits, opening }
}

const LONE_YEAR = new RegExp(`^${YEAR}$`)
const IDENTIFIER = /(?:^|\s)(?:id|code|no\.|number|#|zip|cik|isbn|version|model|year|page)$/i

/** Years and identifiers are names, and stay as they are. */
function areQuantities(heading: string, texts: string[]): boolean {
  const filled = texts.filter((text) => !BLANK.test(text))
  const figures = filled.filter((text) => FIGURE.test(text))
  const areNames =
    figures.every((text) => LONE_YEAR.test(text)) ||
    figures.some((text) => /^0\d/.test(text)) ||
    (IDENTIFIER.test(heading) && figures.every((text) => /^[\d.]+$/.test(text)) && !/\bper\b/i.test(heading))
  return figures.length * 2 > filled.length && !areNames
}

const NAMES_SCALE = /thousand|million|billion|trillion|\b(?:bn|mn|000s?)\b|\p{Sc} ?[kmb]\b/iu
const MOST_ADDED_ZEROS = 2

/** Null where the cells measure different things, as they do when each row is another metric. */
function inOneUnit(
  heading: string,
  texts: string[],
  amounts: (Amount | null)[],
): { heading: string; texts: string[] } | null {
  const all = amounts.filter((amount) => amount !== null)
  const [first] = all
  if (!first || all.length < 2) return null
  const { currency, suffix } = first
  const power = Math.min(...all.map((one) => one.power))
  const isAlike = (one: Amount): boolean =>
    one.currency === currency && one.suffix === suffix && one.power - power <= (power > 0 ? 3 : 0)
  const scale = SCALE_WORDS[power] ?? ''
  const isUnit = !/\p{L}/u.test(suffix) || unitAt(suffix) !== null
  if (!all.every(isAlike) || !isUnit || (scale && NAMES_SCALE.test(heading) && !heading.includes(scale))) return null

  const partsOf = (one: Amount): [whole: string, fraction: string] => {
    const [whole = '', fraction = ''] = one.digits.split('.')
    const shift = one.power - power
    return [String(BigInt(whole + fraction.slice(0, shift).padEnd(shift, '0'))), fraction.slice(shift)]
  }
  const parts = all.map(partsOf)
  const places = Math.max(...parts.map(([, fraction]) => fraction.length))
  const longest = Math.max(...parts.map(([whole, fraction]) => (fraction.length === places ? whole.length : 0)))
  // 12 beside 9.5 is 12.0. But 5,120 beside 2.35 is not known to the cent, nor 1.2 billion to a tenth of a million.
  const isPadded = parts.every(
    ([whole, { length }], index) =>
      length === places ||
      (places - length <= MOST_ADDED_ZEROS && whole.length <= longest + 1 && all[index]?.power === power),
  )
  const unit = [currency, scale, suffix].filter(Boolean)
  const words: string[] = heading.match(/\p{L}+|\S/gu) ?? []
  const isSaid = (part: string): boolean => (part === suffix ? words.includes(part) : heading.includes(part))
  const unsaid = unit.filter((part) => !isSaid(part)).join(' ')
  // Bare digits with no separator anywhere may be identifiers that no rule here knows.
  const isGrouped = unit.length > 0 || places > 0 || texts.some((text) => text.includes(','))
  return {
    heading: unsaid ? `${heading} (${unsaid})`.trim() : heading,
    texts: amounts.map((one, row) => {
      if (!one) return texts[row] ?? ''
      const [whole, fraction] = partsOf(one)
      const decimals = isPadded ? fraction.padEnd(places, '0') : fraction
      const digits = `${isGrouped ? BigInt(whole).toLocaleString('en-US') : whole}${decimals && `.${decimals}`}`
      return `${one.opening}${digits}${one.opening.includes('(') ? ')' : ''}`
    }),
  }
}
