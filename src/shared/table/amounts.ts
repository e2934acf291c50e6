import { CURRENCY } from '../format/figures'
import { unitAt, unitNamedAt, type Unit } from '../format/units'
import type { Cell } from './view'

const SCALES: Record<string, number> = { k: 1e3, thousand: 1e3, million: 1e6, bn: 1e9, billion: 1e9, trillion: 1e12 }

const IN_THOUSANDS = String.raw`[1-9]\d{0,2}(?:[,\s]\d{3})+(?!\d)(?:\.\d+)?`
const DIGITS = String.raw`${IN_THOUSANDS}|\d+,\d+|\d*\.?\d+`
const RANGE_END = String.raw`\s?(?:[-–±]|to)\s?(?:${DIGITS})`
const FIGURE = new RegExp(
  String.raw`(?<minus>[-−])?(?<currency>\p{Sc}\s?)?(?<digits>${DIGITS})(?:${RANGE_END})?` +
    String.raw`(?:\s?(?<scale>${Object.keys(SCALES).join('|')})\b)?`,
  'u',
)
/** A value with one figure. `word` is its scale, if it has one. */
const LONE_FIGURE = new RegExp(String.raw`^(?<before>\D*?)(?<digits>${DIGITS})(?<word>\s?\p{L}+)?(?<after>\D*)$`, 'u')
const SYMBOL = new RegExp(String.raw`%|${CURRENCY}(?!\p{Lu})`, 'u')
/** "5m" and "$5 m", but not "500 m". */
const M_FOR_MILLION = /(?<=\d)m\b|(?<=\p{Sc}[\d.,]+) m\b/u
/** All that may stand before the figure of a text that is to sort as a number. */
const LEAD_IN = /^(?:about|around|approximately|over|nearly|n ?=|us|usd|eur|gbp|[~≈<>≤≥+\s])*$/

interface Amount {
  value: number
  unit: Unit | null
  /** The unit as it is written: "kg", "$" or "%". */
  name: string | null
}

/**
 * What a column's cells come to, where they hold a figure: in its commonest unit, which a bare number is taken to have.
 * So "500 g" is less than "3 kg".
 */
export function amountsOf(cells: Cell[]): Map<Cell, number> {
  return new Map([...converted(cells)].map(([cell, { value }]) => [cell, value]))
}

/** The same for a number column, with each cell's unit. That differs only where it cannot be converted, as money. */
export function inOneUnit(cells: Cell[]): Map<Cell, { number: number; unit: string | null }> {
  const amounts = converted(cells.filter(({ number }) => number !== null))
  return new Map([...amounts].map(([cell, { value, name }]) => [cell, { number: value, unit: name }]))
}

/** A number column's values, in its commonest scale and unit: "$900 thousand" among millions is "$0.9 million". */
export function inOneScale(cells: Cell[]): Map<Cell, string> {
  const amounts = converted(cells.filter(({ number }) => number !== null))
  const figures = [...amounts].flatMap(([cell, amount]) => {
    const parts = LONE_FIGURE.exec(cell.value ?? '')?.groups
    const { before = '', digits = '', word = '', after = '' } = parts ?? {}
    const ratio = Math.abs(cell.number ?? 0) / numberOf(digits)
    const scale = [1, ...Object.values(SCALES)].find((one) => Math.abs(ratio / one - 1) < 1e-9)
    return scale ? { cell, amount, scale, before, rest: scale === 1 ? word + after : after } : []
  })
  const usual = commonest(figures.map(({ scale }) => scale).toSorted((a, b) => a - b)) ?? 1
  const usualWord = Object.keys(SCALES).findLast((word) => SCALES[word] === usual)
  return new Map(
    figures.flatMap(({ cell, amount: { value, name }, scale, before, rest }) => {
      if (scale === usual && value === cell.number) return []
      const digits = (Math.abs(value) / usual).toLocaleString('en-US', { maximumSignificantDigits: 12 })
      const ending = value === cell.number ? rest : ` ${name}${rest.slice(unitNamedAt(rest.toLowerCase()).length)}`
      return [[cell, `${before}${digits}${usualWord ? ` ${usualWord}` : ''}${ending}`] as const]
    }),
  )
}

function converted(cells: Cell[]): Map<Cell, Amount> {
  const amounts = cells.flatMap((cell) => {
    const amount = amountIn(cell)
    return amount ? { cell, ...amount } : []
  })
  const unit = commonest(amounts.flatMap((amount) => amount.unit ?? []))
  const name = amounts.find((amount) => amount.unit === unit)?.name ?? null
  return new Map(
    amounts.map(({ cell, ...own }) => {
      if (!unit || own.unit?.measure !== unit.measure) return [cell, own]
      // The units' sizes have no more digits than this.
      const value = own.unit === unit ? own.value : Number(((own.value * own.unit.size) / unit.size).toPrecision(6))
      return [cell, { value, unit, name }]
    }),
  )
}

/** The run has already read a number column's figures. In any other, only one that begins the text counts. */
function amountIn({ value, number }: Cell): Amount | null {
  const text = (value ?? '').toLowerCase().replace(M_FOR_MILLION, ' million')
  const figure = FIGURE.exec(text)
  if (!figure?.groups) return number === null ? null : { value: number, unit: null, name: null }

  const { minus, currency, digits = '', scale = '' } = figure.groups
  const after = text.slice(figure.index + figure[0].length)
  const unit = currency ? null : unitAt(after)
  const name = unit ? unitNamedAt(after).replace(/^[ -]/, '') : (SYMBOL.exec(value ?? '')?.[0] ?? null)
  if (number !== null) return { value: number, unit, name }
  if (!LEAD_IN.test(text.slice(0, figure.index))) return null
  return { value: (minus ? -1 : 1) * numberOf(digits) * (SCALES[scale] ?? 1), unit, name }
}

/** A comma that parts no thousands is a decimal point. */
function numberOf(digits: string): number {
  return Number(digits.search(IN_THOUSANDS) === 0 ? digits.replace(/[,\s]/g, '') : digits.replace(',', '.'))
}

/** Of two that are as common, the first. */
function commonest<Value>(values: Value[]): Value | undefined {
  return [...Map.groupBy(values, (value) => value).values()].toSorted((a, b) => b.length - a.length)[0]?.[0]
}
