import type { TextRange } from '@shared/document/snapshot'
import { CURRENCY } from '@shared/format/figures'
import { readDates } from './dates'
import {
  CURRENCY_BEFORE,
  isYear,
  namePrefix,
  plainDigits,
  signOf,
  textAfter,
  textBefore,
  without,
  type Quantity,
  type WrittenDate,
} from './figure'
import { readQuantities } from './quantities'

/** Digits that claim nothing: those of an address, a reference mark, an idiom, a unit of area, or a document's name or part. */
const NOT_FIGURES =
  /https?:\/\/\S+|\[\d{1,3}(?:[,-] ?\d{1,3}){0,9}\]|(?<![a-zA-Z])[ck]?m[23]\b|\b24\/7\b(?!\/)|(?<![\d.,\p{Sc}])\d{1,3}(?:-[A-Z]s?\b|[a-z]{3,}[A-Z]|\([a-z]\))|\b(?:Item|Note|Part|Form|Level|Section|Rule|Table|Figure|Exhibit|Schedule|Article|Chapter|Appendix|Topic|ASC|IFRS|IAS|[Pp]age|pp?\.)s? \d{1,3}(?:\.\d{1,2})*[A-Za-z]?(?![\d%]|,\d| (?:[mb]illion|per))/gu
const YEAR = /(?<![\d.,\p{Sc}])(?:19|20)\d\d(?![\d%]|[.,]\d| (?:thousand|[mb]illion))|\bFY ?'?(\d\d)\b/gu
const YEAR_AFTER =
  /^(?: \p{L}+){0,2} (?:\(|(?:in|for|during|at|on|as (?:of|at)) )(?:[\p{L}-]+ ){0,7}?(?:\d\d?,? )?(?:FY ?)?((?:19|20)\d\d)\b(?! ?,? (?:and|to|through) |-| ?, \d{4})/u
const CURRENCY_AFTER = new RegExp(String.raw`^ ?(?:${CURRENCY}(?!\p{Lu})|dollars|euros|pounds)`, 'u')
const COMPARED = /\b(?:from|than|versus|vs\.?|against|(?:up|down) on|compared (?:with|to))(?: \S+){0,2} ?$/i

/** A number in a sentence, with the words that qualify it. */
export interface Figure extends TextRange {
  /** With its sign and currency, as a reader sees it. */
  written: string
  quantity: Quantity
  /** The sentence with plain digits and without its dates, which the offsets fit too. */
  text: string
  isNegative: boolean
  hasCurrency: boolean
  /** The year that follows it, as in "$5 in 2023". */
  ownYear: number | null
  /** It is what another figure is compared with, as in "up from $4", and so may be for another period. */
  isCompared: boolean
}

export interface Figures {
  amounts: Figure[]
  years: Figure[]
  /** Such as "B737" and "IL-6". */
  names: Figure[]
  dates: (WrittenDate & { written: string })[]
}

export function figuresIn(sentence: string): Figures {
  const plain = plainDigits(sentence).replace(NOT_FIGURES, (match) => '_'.repeat(match.length))
  const dates = readDates(plain).filter(({ loose }) => !loose)
  const text = without(plain, dates)
  const figures = readQuantities(text)
    .filter(({ loose }) => !loose)
    .map((quantity): Figure => {
      const { start, end } = wholeToken(text, quantity)
      const [before, after] = [textBefore(text, quantity.start), plain.slice(end, end + 90)]
      return {
        start,
        end,
        written: sentence.slice(start, end),
        quantity,
        text,
        isNegative: signOf(text, quantity) === '-',
        hasCurrency: CURRENCY_BEFORE.test(before) || CURRENCY_AFTER.test(after),
        ownYear: Number(YEAR_AFTER.exec(after)?.[1]) || null,
        isCompared:
          COMPARED.test(text.slice(Math.max(0, start - 40), start)) ||
          /^(?: \S+){0,4} (?:earlier|before|prior|previous|last)\b/.test(after),
      }
    })
  const kindOf = ({ written, quantity }: Figure): keyof Figures => {
    if (isYear(written) || written.startsWith('FY')) return 'years'
    return namePrefix(text, quantity) === null ? 'amounts' : 'names'
  }
  const { amounts = [], years = [], names = [] } = Object.groupBy(figures, kindOf)
  pairWithYears(amounts, plain)
  return {
    amounts,
    years,
    names,
    dates: dates.map((date) => ({ ...date, written: sentence.slice(date.start, date.end) })),
  }
}

/** "$5, $4 and $3 in 2023, 2022 and 2021" gives the figures and their years in the same order. */
function pairWithYears(amounts: readonly Figure[], sentence: string): void {
  const lists: Figure[][] = []
  for (const [index, figure] of amounts.entries()) {
    const link = figure.text.slice(amounts[index - 1]?.end ?? figure.start, figure.start)
    if (/^ ?,? (?:and )?(?:\p{Sc} )?$/u.test(link)) lists.at(-1)?.push(figure)
    else lists.push([figure])
  }
  const isRespective = /\brespectively\b/.test(sentence)
  for (const list of lists) {
    const years = yearsIn(isRespective ? sentence : sentence.slice(list.at(-1)?.end))
    const isPaired = list.length > 1 && list.length === years.length
    if (isPaired || isRespective)
      for (const [index, figure] of list.entries()) figure.ownYear = (isPaired && years[index]) || null
  }
}

export function yearsIn(text: string): number[] {
  return [...new Set([...text.matchAll(YEAR)].map(([year, short]) => (short ? 2000 + Number(short) : Number(year))))]
}

/** Widens a number to what a reader sees as the figure: "-$5", "21st", "H5N1". */
function wholeToken(text: string, span: TextRange): TextRange {
  const name = namePrefix(text, span)
  const marks = signOf(text, span) === null ? /\p{Sc}?$/u : /[-+(]?\p{Sc}?$/u
  const prefix = name ?? marks.exec(textBefore(text, span.start))?.[0] ?? ''
  const suffix = (name === null ? /^(?:st|nd|rd|th|s)\b/ : /^[A-Za-z\d]+/).exec(textAfter(text, span.end))?.[0] ?? ''
  return { start: span.start - prefix.length, end: span.end + suffix.length }
}
