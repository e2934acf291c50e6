import { CURRENCY, SCALE_WORDS } from '@shared/format/figures'
import { shorten } from '@shared/format/words'
import { valuesOf, type Column } from '@shared/table/columns'
import { emptyCell, type Quote, type StoredCell } from '@shared/table/schema'
import { excerptsOf } from '../../agent/evidence-prompt'
import { statedBy } from '../../claims/figures/facts'
import type { Corpus } from '../../library/corpus'
import { sliceOf, type Excerpt, type SourceRange } from '../../text/evidence'
import { plainDigits, signOf } from '../../text/figures/figure'
import { readQuantities } from '../../text/figures/quantities'

const LONGEST_VALUE = 600
const MOST_QUOTES = 3
/** What models write in place of the null that they were asked for. A document may itself say the second kind. */
const NULL = /^(?:|-+|—|null)$/i
const NO_ANSWER = /^(?:n\/a|unknown|not (?:reported|stated|specified|mentioned|given|available|applicable))\.?$/i
/** "500 m" is a length, where "5m" and "$5 m" are five million. */
const UNIT_LIKE_A_SCALE = /(?<=\d)(?: ?mm| [mtK])\b/g
const MONEY = new RegExp(CURRENCY, 'u')
const LONE_FIGURE =
  /^(?<before>[(−–-]?(?:\p{Lu}{0,2}\p{Sc} ?|\p{Lu}{3} )?[(−–-]?)(?<digits>\d[\d.,]*)\)?(?<after> \p{Lu}{3}| dollars| euros| pounds)?$/u
const COPIED_UNIT = /,? \(?(?:\S+ )?in (?:thousand|million|billion)s\b.*$/i

/** A model's answer as a cell that has yet to be checked. Null where it says that there is none. */
export function cellOf(column: Column, given: string | null, ranges: SourceRange[], corpus: Corpus): StoredCell | null {
  const written = shorten(given ?? '', LONGEST_VALUE)
  const isCitedText = column.type === 'text' && ranges.length > 0
  if ((NULL.test(written) || (NO_ANSWER.test(written) && !isCitedText)) && !choiceOf(column, written)) return null
  const cited = ranges.slice(0, MOST_QUOTES)
  const value = valueIn(column, valuesOf(column) ? written : withScale(written, excerptsOf(cited, corpus)))
  if (!value) return emptyCell('unfilled', `The model’s answer, “${shorten(written, 60)}”, does not fit the column.`)
  const answered = { ...emptyCell('answered' as const), ...value }
  if (ranges.length === 0)
    return { ...answered, verdict: 'uncited', reason: 'The model pointed at no sentence for it.', judge: 'code' }
  const quotes = cited.map((range) => quoteAt(range, corpus))
  return { ...answered, verdict: 'unchecked', quotes }
}

/** A lone figure from a table, as it reads outside it: under "in millions", "(1,234)" is "−1,234 million". */
function withScale(text: string, cited: Excerpt[]): string {
  const { before = '', digits, after = '' } = LONE_FIGURE.exec(text.replace(COPIED_UNIT, ''))?.groups ?? {}
  const size = digits && firstNumberIn(digits)
  const cells = statedBy(cited).facts.filter(({ cell, readings }) => cell && readings[0]?.value === size)
  const [scale, another] = new Set(cells.map(({ scales, isScaleSure }) => (isScaleSure && scales[0]) || 1))
  if (scale === undefined || another !== undefined) return text
  const word = SCALE_WORDS[Math.log10(scale)]
  const sign = /[(−–-]/.test(before) ? '−' : ''
  return word || sign ? `${sign}${before.replace(/[(−–-]/g, '')}${digits}${word ? ` ${word}` : ''}${after}` : text
}

/** The text as a value of the column's type, or null if it is none. */
export function valueIn(column: Column, text: string): Pick<StoredCell, 'value' | 'number'> | null {
  if (column.type === 'text') return { value: text, number: null }
  if (column.type === 'number') {
    const number = firstNumberIn(text)
    return number === null ? null : { value: text, number }
  }
  const value = column.type === 'choice' ? choiceOf(column, text) : yesOrNo(text)
  return value === null ? null : { value, number: null }
}

/** Of a range, that is its start. */
export function firstNumberIn(text: string): number | null {
  const written = plainDigits(text)
  const plain = MONEY.test(written) ? written : written.replace(UNIT_LIKE_A_SCALE, '')
  const quantities = readQuantities(plain)
  const first = quantities.find(({ loose }) => !loose) ?? quantities[0]
  const value = first?.readings[0]?.value
  if (!first || value === undefined || !Number.isFinite(value)) return null
  // Scaling leaves noise: 8.2 million is 8199999.999999999.
  return (
    Number(value.toPrecision(15)) *
    ((signOf(plain, first) === '-' || /^\W?\(\W?[\d.,]+[^\d()]*\)\D*$/.test(plain)) && value > 0 ? -1 : 1)
  )
}

export function quoteAt(range: SourceRange, corpus: Corpus): Quote {
  const passage = corpus.passageAt(range)
  const { start, end } = range
  return { start, end, page: passage.page, locator: corpus.locatorOf(passage, range), quote: sliceOf(passage, range) }
}

function yesOrNo(text: string): string | null {
  if (/^(?:yes|true)\b/i.test(text)) return 'Yes'
  return /^(?:no|false)(?:$|[.,;:]| [(–-])/i.test(text) ? 'No' : null
}

function choiceOf(column: Column, text: string): string | null {
  const folded = (words: string): string => words.toLowerCase().replace(/\.$/, '')
  return valuesOf(column)?.find((choice) => folded(choice) === folded(text)) ?? null
}
