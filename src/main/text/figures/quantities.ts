import {
  CURRENCY_BEFORE,
  isYear,
  scaled,
  textAfter,
  textBefore,
  without,
  withSuffixes,
  type Quantity,
  type Reading,
} from './figure'

const RANGE_LINK = /^ ?(?:-|—|~|〜|～|至|到|to|and|or|bis|und|à|et|a|y|e|đến|до) ?\p{Sc}?$/u
const RATIO_LINK = /^(?:\/|[ -](?:in|out of|of)(?: every)?[ -])$/

/** Every number of a text in order, in digits or words, understood together with its neighbour. */
export function readQuantities(text: string): Quantity[] {
  const numerals = readNumerals(text)
  const all = [...numerals, ...readNumberWords(without(text, numerals))].sort((a, b) => a.start - b.start)
  const found: Quantity[] = []
  for (const quantity of all) {
    const previous = found.pop()
    if (previous) found.push(...paired(text, previous, quantity))
    else found.push(quantity)
  }
  return found
}

function paired(text: string, first: Quantity, second: Quantity): Quantity[] {
  const link = text.slice(first.end, second.start)
  const [from, to] = [first.readings[0]?.value ?? 0, second.readings[0]?.value ?? 0]
  const written = text.slice(first.start, second.end)
  if (/^(?:1\d|20)\d\d ?[-/] ?\d\d?$/.test(written)) return [first, withCentury(from, second)]
  if (RANGE_LINK.test(link)) return [sharingSuffix(first, second), second]
  // "$9 in 12 states" and "612 in 2022" are no shares, as "1 in 2000" is.
  const mayBePart =
    !first.percent &&
    !CURRENCY_BEFORE.test(textBefore(text, first.start)) &&
    (from === 1 || link !== ' in ' || !isYear(text.slice(second.start, second.end)))
  if (RATIO_LINK.test(link) && from > 0 && from < to && mayBePart && !first.parts) {
    const value = (100 * from) / to
    const readings = [{ value, step: value / 15 }]
    return [{ start: first.start, end: second.end, readings, percent: true, scale: 1, parts: [first, second] }]
  }
  return [first, second]
}

/** The "20" of "2019-20" is 2020. */
function withCentury(firstYear: number, short: Quantity): Quantity {
  const place = 10 ** (short.end - short.start)
  const year = firstYear - (firstYear % place) + (short.readings[0]?.value ?? 0)
  return { ...short, readings: [{ value: year > firstYear ? year : year + place, step: 1 }, ...short.readings] }
}

/** The "5" of "5 to 7 million" may be 5 million, but the "500" of "500 to 2 million" is not. */
function sharingSuffix(first: Quantity, second: Quantity): Quantity {
  if (first.scale > 1 || first.percent) return first
  const shared = second.scale > 1 ? scaled(first.readings, second.scale) : []
  const plausible = shared.filter(({ value }) => second.readings.some((end) => value < end.value * 10))
  return { ...first, readings: [...plausible, ...first.readings], percent: second.percent }
}

const SPACED = /(?<![\d.,])[1-9]\d{0,2}(?:[ ']\d{3}(?!\d)){1,6}(?:[.,]\d+)?/
const NUMERAL = new RegExp(`${SPACED.source}|\\d+(?:[.,]\\d+){0,40}|(?<![^\\s(=<>-])\\.\\d+`, 'g')

const COMMA_GROUPS = /^(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?$/
const POINT_GROUPS = /^[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$/
const DECIMAL_COMMA = /(?<![\d.,])\d+,\d{1,2}(?![\d,]|\.\d)/

/** The numbers written in digits, each with its scale. */
export function readNumerals(text: string): Quantity[] {
  const decimalCommas = DECIMAL_COMMA.test(text)
  const found: Quantity[] = []

  function quantitiesOf(digits: string, start: number): Quantity[] {
    const span = { start, end: start + digits.length }
    const split = (separator: string): Quantity[] =>
      [...digits.matchAll(new RegExp(`[^${separator}]+`, 'g'))].flatMap((part) =>
        quantitiesOf(part[0], start + part.index),
      )
    const readings = readingsOf(digits, decimalCommas || /^ ?%/.test(textAfter(text, span.end)))
    if (readings.length === 0) return split(/[ ']/.test(digits) ? " '" : digits.includes(',') ? ',' : '.')
    const quantity = withSuffixes(text, span, readings)
    if (digits.includes(' ')) return [{ ...quantity, parts: split(' ') }]
    const inCsvRow = textBefore(text, start).endsWith(',') || /^,\p{L}/u.test(textAfter(text, span.end))
    return [inCsvRow && digits.includes(',') ? { ...quantity, parts: split(',') } : quantity]
  }

  for (const match of text.matchAll(NUMERAL)) {
    const previous = found.at(-1)
    if (previous && match.index < previous.end) continue
    for (const quantity of quantitiesOf(match[0], match.index)) {
      const last = found.at(-1)
      if (last && continues(text, last, quantity)) found[found.length - 1] = joined(last, quantity)
      else found.push(quantity)
    }
  }
  return found
}

function readingsOf(written: string, decimalCommas: boolean): Reading[] {
  const digits = written.replace(/[ ']/g, '')
  const forms: string[] = []
  if (COMMA_GROUPS.test(digits)) forms.push(digits.replaceAll(',', ''))
  if (POINT_GROUPS.test(digits)) forms.push(digits.replaceAll('.', '').replace(',', '.'))
  // Reading every "5,000" as 5 too would let a figure be wrong a thousandfold.
  const onlyThousands = forms.length > 0 && (digits.endsWith('000') || (digits.includes(',') && !decimalCommas))
  if (/^\d*[.,]?\d+$/.test(digits) && !onlyThousands) forms.push(digits.replace(',', '.'))
  return forms.map((form) => ({ value: Number(form), step: 10 ** -(form.split('.')[1]?.length ?? 0) }))
}

/** Whether the two are one number, as in "1億2000万". */
function continues(text: string, first: Quantity, second: Quantity): boolean {
  const touching =
    second.start === first.end || (second.start === first.end + 1 && /^[만억조] /.test(textAfter(text, first.end - 1)))
  return touching && first.scale > 1 && second.readings.every(({ value }) => value < first.scale)
}

function joined(first: Quantity, second: Quantity): Quantity {
  const base = first.readings[0]?.value ?? 0
  const readings = second.readings.map(({ value, step }) => ({ value: base + value, step }))
  return { ...second, start: first.start, readings }
}

const numbered = (words: string, first: number, step = 1): [string, number][] =>
  words.split(' ').map((word, index) => [word, first + index * step])

const CARDINALS = new Map([
  ...numbered('zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen', 0),
  ...numbered('fifteen sixteen seventeen eighteen nineteen', 15),
  ...numbered('twenty thirty forty fifty sixty seventy eighty ninety', 20, 10),
])
const ORDINALS = new Map([
  ...numbered('first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth', 1),
  ...numbered('fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth', 14),
  ...numbered('twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth hundredth', 20, 10),
])
const SCALES = new Map([
  ['hundred', 1e2],
  ['thousand', 1e3],
  ['million', 1e6],
  ['billion', 1e9],
  ['trillion', 1e12],
])
const WORD = [...CARDINALS.keys(), ...ORDINALS.keys(), ...SCALES.keys()].join('|')
const NUMBER_WORD = new RegExp(`(?<!\\p{L})(?:${WORD})(?=fold|\\P{L}|$)`, 'giu')

/** Up to here, a word usually counts things that the source lists without counting them. */
const LARGEST_COUNTING_WORD = 10

interface Phrase {
  start: number
  end: number
  /** The groups already closed by "thousand" or more, and the group being read. */
  closed: number
  open: number
  /** The value of the latest word. */
  last: number
  ordinal: boolean
  vague: boolean
}

/** English numbers in words, such as "twenty-first" or "two hundred and five thousand". */
function readNumberWords(text: string): Quantity[] {
  const phrases: Phrase[] = []
  for (const { 0: written, index } of text.matchAll(NUMBER_WORD)) {
    const word = written.toLowerCase()
    const value = CARDINALS.get(word) ?? ORDINALS.get(word) ?? SCALES.get(word) ?? 0
    const isScale = SCALES.has(word)
    let phrase = phrases.at(-1)
    if (!phrase || !continuesPhrase(phrase, text.slice(phrase.end, index), word, value)) {
      const before = textBefore(text, index)
      const open = isScale ? multipleBefore(before) : 0
      const vague = isScale && !/\ba $/i.test(before)
      phrase = { start: index, end: index, closed: 0, open, last: 0, ordinal: false, vague }
      phrases.push(phrase)
    }
    if (!isScale) phrase.open += value
    else if (value === 100) phrase.open *= value
    else if (phrase.open === 0) phrase.closed *= value
    else Object.assign(phrase, { closed: phrase.closed + phrase.open * value, open: 0 })
    Object.assign(phrase, { end: index + written.length, last: value, ordinal: ORDINALS.has(word) })
  }
  return phrases.map((phrase) => quantityOf(text, phrase))
}

function multipleBefore(before: string): number {
  const [, whole = ''] = /\b([a-z]+)[ -]and[ -]a[ -]half $/i.exec(before) ?? []
  const count = CARDINALS.get(whole.toLowerCase())
  if (count !== undefined) return count + 0.5
  if (/\bhalf[ -](?:a[ -])?$/i.test(before)) return 0.5
  return /\bquarter (?:of a )?$/i.test(before) ? 0.25 : 1
}

function continuesPhrase({ last, ordinal, open }: Phrase, gap: string, word: string, value: number): boolean {
  if (ordinal) return false
  const joined = /^[ \n-]$/.test(gap)
  if (SCALES.has(word)) return joined && value > last && (value > 100 || open < 100)
  if (last >= 100) return joined || gap === ' and '
  return joined && last >= 20 && value > 0 && value < 10
}

function quantityOf(text: string, { start, end, closed, open, last, ordinal, vague }: Phrase): Quantity {
  const value = closed + open
  const scale = last >= 100 && !ordinal ? last : 1
  const half = /^[ -]and[ -]a[ -]half\b(?! (?:hundred|thousand|\w+illion))/i.exec(textAfter(text, end))?.[0] ?? ''
  const reading =
    half && scale === 1 ? { value: value + 0.5, step: 0.5 } : { value, step: value % scale === 0 ? scale : scale / 10 }
  const quantity = withSuffixes(text, { start, end: end + half.length }, [reading])
  const counting = value <= LARGEST_COUNTING_WORD && !quantity.percent
  const idiom = ordinal && /^[ -]hour\b/.test(textAfter(text, end))
  return { ...quantity, scale: scale * quantity.scale, loose: vague || counting || idiom }
}
