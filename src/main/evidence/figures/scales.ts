import type { TextRange } from '@shared/document/snapshot'
import { scaled, textAfter, textBefore, type Quantity, type Reading } from '../../text/figures/figure'

const SCALE_WORDS: [number[], string][] = [
  [[1e2], 'hundred|trăm'],
  [
    [1e3],
    'thousand|tausend|tsd|mille|mila|duizend|tusen|nghìn|ngàn|ribu|тыс\\p{L}*|tys|tysi\\p{L}+|ألف|آلاف|हज़ार|हजार',
  ],
  [[1e3, 1e6], 'mil'],
  [[1e5], 'lakhs?|lacs?|लाख'],
  [[1e6], 'million(?:s|en|er)?|mill[oó]n(?:es)?|milh(?:ão|ões)|milion(?:e|i|y|a|ów)?|miljoen|miljon(?:er)?|milyon'],
  [[1e6], 'mio|mln|mill|mn|triệu|juta|млн|миллион\\p{L}*|مليون|ملايين'],
  [[1e7], 'crores?|cr|करोड़'],
  [[1e9], 'billions?|bn|bln|mill?iard(?:s|en?|er|o|i|y|a|ów)?|miljard(?:er)?|millardos?|bilh(?:ão|ões)|mil[iy]ar'],
  [[1e9], 'mrd|mds?|mld|tỷ|tỉ|млрд|миллиард\\p{L}*|مليار|مليارات'],
  [[1e12], 'trillions?|tn|trn|billionen|bill[oó]n(?:es)?|trilh(?:ão|ões)|triliun|трлн|триллион\\p{L}*|تريليون'],
]
const WORD_SCALES = SCALE_WORDS.map(([factors, words]) => ({ factors, pattern: new RegExp(`^(?:${words})$`, 'iu') }))

const CHARACTER_SCALES: Record<string, number> = {
  百: 1e2,
  千: 1e3,
  万: 1e4,
  萬: 1e4,
  億: 1e8,
  亿: 1e8,
  兆: 1e12,
  백: 1e2,
  천: 1e3,
  만: 1e4,
  억: 1e8,
  조: 1e12,
}
const LETTER_SCALES: Record<string, number> = { k: 1e3, m: 1e6, mm: 1e6, b: 1e9, t: 1e12 }

export const CURRENCY_BEFORE = /(?:\p{Sc}|\b(?:USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|INR|VND|Rs\.?)) ?$/u
const PERCENT =
  /^[ -]?(?:\\?%|(?:per[ -]?cent(?:age points?|o)?|pct|pp|prozent(?:punkte?n?)?|procent|pour ?cent|por ?ci?ento|phần trăm|процент\p{L}*)(?!\p{L})|パーセント|퍼센트|个百分点)/iu
const POWER_OF_TEN = /^(?:[eE]| ?[×x] ?10\^)([-+]?\d{1,2})(?![\d\p{L}])/u

/** Completes a bare number with the scale and the percent sign that follow it. */
export function withSuffixes(text: string, span: TextRange, bare: Reading[]): Quantity {
  let { end } = span
  let factors = [1]
  // Three is enough for "hundred thousand million".
  for (let count = 0; count < 3; count++) {
    const next = scaleAt(textAfter(text, end))
    if (next === null) break
    factors = factors.flatMap((factor) => next.factors.map((by) => factor * by))
    end += next.length
  }
  const [letterText, letter = ''] = /^ ?(mm|[kmbt])(?![\p{L}\d])/iu.exec(textAfter(text, end)) ?? []
  if (letterText !== undefined && end === span.end) {
    const factor = LETTER_SCALES[letter.toLowerCase()] ?? 1
    // Without a currency, "5m" may be metres.
    factors = CURRENCY_BEFORE.test(textBefore(text, span.start)) ? [factor] : [factor, 1]
    end += letterText.length
  }
  const percent = PERCENT.exec(textAfter(text, end))?.[0] ?? ''
  return {
    start: span.start,
    end: end + percent.length,
    readings: factors.flatMap((factor) => scaled(bare, factor)),
    percent: percent !== '',
    scale: factors[0] ?? 1,
  }
}

function scaleAt(rest: string): { factors: number[]; length: number } | null {
  const power = POWER_OF_TEN.exec(rest)
  if (power) return { factors: [10 ** Number(power[1])], length: power[0].length }
  // 千米 and 千克 are kilometres and kilograms.
  const [characterText = '', character = ''] = /^ ?(?!千[米克瓦])(\S)/u.exec(rest) ?? []
  const factor = CHARACTER_SCALES[character]
  if (factor !== undefined) return { factors: [factor], length: characterText.length }
  const [wordText = '', word = ''] = /^[ \n-]?([\p{L}\p{M}]+)/u.exec(rest) ?? []
  const scale = WORD_SCALES.find(({ pattern }) => pattern.test(word))
  return scale ? { factors: scale.factors, length: wordText.length } : null
}

const CURRENCY = '(?:(?:US)?\\p{Sc}|USD|EUR|GBP|JPY|CNY|CHF|INR|VND)'

/** Matches "in millions", "(millions)" and "$ million", but not "in a million" or "$5 million". */
function heading(words: string, symbols: string): RegExp {
  const unit = `(?:${words})(?!\\p{L})`
  return new RegExp(`(?:\\b[ie]n |\\(|${CURRENCY} ?|đơn vị: )${unit}|, ${unit}(?: of \\p{L}+)?\\)|${symbols}`, 'iu')
}

const COLUMN_SCALES: [number, RegExp][] = [
  [
    1e3,
    heading(
      'thousands?|tausend|tsd|milliers|nghìn',
      "(?<!\\d)['\\p{Sc}(]000s?\\b|\\p{Sc}k\\b|\\ben miles\\b|[(（：:]千",
    ),
  ],
  [1e4, /[(（：:]万/u],
  [1e6, heading('millions?|millionen|millones|mio|mn|triệu', `${CURRENCY} ?m\\b|\\(m\\)|[(（：:]百万`)],
  [1e8, /[(（：:][億亿]/u],
  [1e9, heading('billions?|milliards|milliarden|mrd|bn|tỷ', '\\p{Sc}b\\b')],
]

/** The scales that a text declares for its bare numbers, as a column headed "Revenue (in millions)" does. */
export function declaredScales(text: string): number[] {
  return COLUMN_SCALES.filter(([, pattern]) => pattern.test(text)).map(([factor]) => factor)
}
