import { textAfter, textBefore, type Quantity, type Reading } from '../../text/figures/figure'
import { withSuffixes } from './scales'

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
      if (last && continues(text, last, quantity)) found[found.length - 1] = sumOf(last, quantity)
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

function sumOf(first: Quantity, second: Quantity): Quantity {
  const base = first.readings[0]?.value ?? 0
  const readings = second.readings.map(({ value, step }) => ({ value: base + value, step }))
  return { ...second, start: first.start, readings }
}
