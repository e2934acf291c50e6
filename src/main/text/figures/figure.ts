import type { TextRange } from '@shared/document/snapshot'
import { CURRENCY } from '@shared/format/figures'

/** One way to understand a written number. */
export interface Reading {
  /** Never negative: the sign is kept apart, since prose says "fell 5%" for "-5%". */
  value: number
  /** The place of the last digit shown: 0.1 for "4.2", 100,000 for "1.2 million". */
  step: number
}

export interface Quantity extends TextRange {
  readings: Reading[]
  percent: boolean
  /** What its scale words multiply it by; 1 without any. */
  scale: number
  /** Set where it may be several numbers instead, as "120 340" or "1 in 5" may. */
  parts?: Quantity[]
  /** Set on words that can back a figure, but are too loose to be held to one: "two", "half", "a dozen". */
  loose?: boolean
}

export interface DateParts {
  year?: number
  month: number
  day?: number
}

export interface WrittenDate extends TextRange {
  readings: DateParts[]
  /** Set on what may be no date at all, such as "2011-12" or a month's name alone. */
  loose: boolean
}

/** Enough context for any qualifier, and bounded so that reading stays linear. */
const CONTEXT = 40

export function textBefore(text: string, index: number): string {
  return text.slice(Math.max(0, index - CONTEXT), index)
}

export function textAfter(text: string, index: number): string {
  return text.slice(index, index + CONTEXT)
}

export function scaled(readings: Reading[], factor: number): Reading[] {
  return readings.map(({ value, step }) => ({ value: value * factor, step: step * factor }))
}

export function isYear(written: string): boolean {
  return /^(?:19|20)\d\d$/.test(written.trim())
}

/** A cell without the mark of its footnote: "1,200 (a)", "5%*". */
export function withoutNoteMark(cell: string): string {
  return cell.replace(/(?<=[\d)%]) ?(?:\([a-z\d]\)|[*†‡]+|[⁰¹²³⁴-⁹]+)$/u, '')
}

/** Blanks the spans, keeping every offset. */
export function without(text: string, spans: TextRange[]): string {
  let kept = ''
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end > kept.length) kept = (kept + text.slice(kept.length, start)).padEnd(end, '_')
  }
  return kept + text.slice(kept.length)
}

/** The zero of each script whose digits are read: Arabic, Persian, the Indic scripts, Thai, subscript, full-width. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xbe6, 0xe50, 0x2080, 0xff10]

const MARKS: Record<string, string> = {
  '٫': '.',
  '٬': ',',
  '٪': '%',
  '％': '%',
  '／': '/',
  '－': '-',
  '−': '-',
  '‐': '-',
  '‑': '-',
  '‒': '-',
  '–': '-',
  '’': "'",
  '⁄': '/',
}

/** Folds digits, dashes and spaces to ASCII. The length is kept, so offsets hold in the original. */
export function plainDigits(text: string): string {
  return (
    text
      // Between ASCII digits, a full-width comma ends a Chinese clause.
      .replace(/(?<=[０-９])，(?=[０-９])/g, ',')
      .replace(/(?<=[\d０-９])[．·](?=[\d０-９])/g, '.')
      .replace(/[^ -~\p{L}]/gu, plainCharacter)
  )
}

function plainCharacter(character: string): string {
  if (/\p{Zs}/u.test(character)) return ' '
  const code = character.charCodeAt(0)
  const zero = ZEROS.find((first) => code >= first && code <= first + 9)
  return zero === undefined ? (MARKS[character] ?? character) : String(code - zero)
}

/** The letters that make a number part of a name, as in "BM25" or "COVID-19", but not "USD25" or "mid-2019". */
export function namePrefix(text: string, { start }: TextRange): string | null {
  const before = textBefore(text, start)
  if (!/[A-Za-z]-?$/.test(before) || CURRENCY_BEFORE.test(before) || !/^\d/.test(textAfter(text, start))) return null
  return /\b(?:[A-Za-z][A-Za-z\d]*|[A-Za-z]*[A-Z][A-Za-z\d]*-)$/.exec(before)?.[0] ?? null
}

/** A dash after a word or number is a hyphen or a range, and one that starts a line before a space is a bullet. */
export function signOf(text: string, { start, end }: TextRange): '-' | '+' | null {
  const before = textBefore(text, start)
  // As accounts write it: "(5.3)%".
  if (before.endsWith('(') && text.endsWith(')%', end)) return '-'
  if (/(?:(?<![\p{sc=Latin}\d%/+-]|[\d%] )-\p{Sc}?|\bminus |\bnegative \p{Sc}?)$/u.test(before)) return '-'
  return /(?<![\p{sc=Latin}\d])\+\p{Sc}?$/u.test(before) ? '+' : null
}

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

export const CURRENCY_BEFORE = new RegExp(String.raw`(?:${CURRENCY}|\bRs\.?) ?$`, 'u')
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
  const isBracketed = text[span.start - 1] === '(' && text.startsWith(')%', end)
  const percent = isBracketed ? ')%' : (PERCENT.exec(textAfter(text, end))?.[0] ?? '')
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
