import { CURRENCY_CODE } from '@shared/format/figures'

const CURRENCY = String.raw`(?:\p{Lu}{0,2}\p{Sc}|\b(?:${CURRENCY_CODE}|Rs\.?))`
const SCALE = String.raw`(?:thousand|million|billion|trillion|crore|lakh)s?\b`

/** A scale or a currency that stands with no number, and so applies to other numbers. */
const UNIT = new RegExp(
  [
    String.raw`(?:^|\bin |${CURRENCY} ?)${SCALE}`,
    String.raw`${CURRENCY} ?(?:in )?(?:[’'‘]?000s?(?![\d,])|(?:m|mm|mn|bn|k)\b)`,
    String.raw`^(?:in )?[’'‘]?000[’']?s?\b|\bin ${CURRENCY}(?:os?)?(?! ?\d|\p{L})|\bin (?:per ?cent|%)(?!\p{L})|^(?:per ?cent|%)$`,
    String.raw`\b(?:Mio|Mrd|Tsd)\b\.? ?${CURRENCY}|\bT(?:EUR|CHF)\b|\ben (?:milliers|millions|milliards|miles|millones)\b|[单單]位[:：]|単位[:：]`,
  ].join('|'),
  'iu',
)
const BRACKETED = /[(（[]((?:[^()（）[\]]|\([^()]*\)){1,160})[)）\]]/g
/** Where a unit starts in a line that does not set it off by brackets. */
const OPENING = new RegExp(
  String.raw`(?:\b(?:all )?(?:tabular )?(?:amounts|figures|dollars|euros|pounds|shares)(?: and \p{L}+)? (?:are )?(?:stated |expressed )?|${CURRENCY}(?: and \p{L}+)? )$`,
  'iu',
)
const LONGEST_UNIT = 160

/** The words in which a caption or a label gives a table's unit, such as "in millions, except per share data". */
export function unitIn(text: string): string | null {
  return placeOf(text)?.unit ?? null
}

export function withoutUnit(text: string): string {
  const place = placeOf(text)
  return place
    ? (text.slice(0, place.start).replace(/[ ,;–—-]+$/, '') + text.slice(place.end)).replace(/^[ .,:]+/, '')
    : text
}

function placeOf(text: string): { unit: string; start: number; end: number } | null {
  for (const { 0: whole, 1: inner = '', index } of text.matchAll(BRACKETED)) {
    if (UNIT.test(inner.trim())) return { unit: inner.trim(), start: index, end: index + whole.length }
  }
  const match = UNIT.exec(text)
  // "Millions of people" opens a sentence, which a bare unit does not end like.
  if (!match || (match.index === 0 && /^\p{L}+s of (?!dollars|euros|pounds|yen|U\.?S|\p{Lu}{3})/u.test(text)))
    return null
  const start = match.index - (OPENING.exec(text.slice(0, match.index))?.[0].length ?? 0)
  const rest = /^(?: of [\p{L}. ]*?(?:dollars|euros?|pounds|yen|francs))?(?:,? \(?except[^:)]*\)?)?/iu.exec(
    text.slice(match.index + match[0].length),
  )
  const end = match.index + match[0].length + (rest?.[0].length ?? 0)
  return end - start > LONGEST_UNIT ? null : { unit: text.slice(start, end).replace(/\.$/, ''), start, end }
}
