import { impliedDates, impliedYears, readDates } from './dates'
import {
  declaredScales,
  namePrefix,
  plainDigits,
  signOf,
  textAfter,
  textBefore,
  without,
  type DateParts,
  type Quantity,
} from './figure'
import { readQuantities } from './quantities'

export interface StatedNumber {
  value: number
  percent?: boolean
  /** Absent where either sign would be a fair reading. */
  sign?: '-' | '+'
  /** For a number inside a name, the name's first letter. */
  nameInitial?: string
  /** A full date's day, which backs "the 10th" but not "10 people". */
  day?: boolean
}

export interface Stated {
  numbers: StatedNumber[]
  dates: DateParts[]
}

const FALL =
  /\b(?:f[ae]ll|drop|declin|decreas|reduc|down|los[st]|lower|less|below|shr[aiu]nk|contract|deficit|cut|slid|slump|plung|s[aiu]nk|negativ|rückg|baiss|recul|ca[iíy]|baj[oóa]|giảm)|[减減降跌]|сни[жз]/iu

/** Every number and date that the texts can fairly be read to state. */
export function statedIn(texts: string[]): Stated {
  const each = texts.map((text) => statedInText(plainDigits(text)))
  return { numbers: each.flatMap(({ numbers }) => numbers), dates: each.flatMap(({ dates }) => dates) }
}

function statedInText(text: string): Stated {
  const written = readDates(text)
  const full = written.filter(({ loose, readings: [first] }) => !loose && first?.year && first.day)
  const dates = written.toSorted((a, b) => a.start - b.start).flatMap(({ readings }) => readings)
  const scales = declaredScales(text)
  const speaksOfFall = FALL.test(text)

  function numbersOf(quantity: Quantity): StatedNumber[] {
    const { readings, percent, scale, parts = [] } = quantity
    const before = textBefore(text, quantity.start)
    // Accounts put losses in brackets, and a dash of any kind may be a minus.
    const maybeNegative = speaksOfFall || /[(-] ?\p{Sc}?$/u.test(before)
    const sign = signOf(text, quantity) ?? (maybeNegative ? undefined : '+')
    const prefix = namePrefix(text, quantity)
    const factors = scale === 1 && !percent ? [1, ...scales] : [1]
    const values = readings.flatMap(({ value }) => factors.map((factor) => value * factor))
    const isShortYear = /(?:'|\bFY ?)$/.test(before) && /^\d\d(?!\d)/.test(textAfter(text, quantity.start))
    const years = isShortYear ? readings.flatMap(({ value }) => [{ value: 1900 + value }, { value: 2000 + value }]) : []
    return [
      // A longer number in a name is known by itself too: "FY2019", flight "ET302".
      ...values.map((value) => ({
        value,
        percent,
        sign,
        nameInitial: value < 100 && !percent ? initialOf(prefix) : undefined,
      })),
      ...years,
      ...parts.flatMap(numbersOf),
    ]
  }

  return {
    dates: [...dates, ...impliedDates(text, dates)],
    numbers: [
      ...readQuantities(without(text, full)).flatMap(numbersOf),
      ...full
        .flatMap(({ readings }) => readings)
        .flatMap(({ year = 0, day = 0 }) => [{ value: year }, { value: day, day: true }]),
      ...[...looseNumbers(text), ...impliedYears(text, dates)].map((value) => ({ value })),
      ...loosePercentages(text).map((value) => ({ value, percent: true })),
    ],
  }
}

/** Only capitals mark a name for certain: "aged19" is prose that lost a space. */
function initialOf(prefix: string | null): string | undefined {
  return prefix !== null && /^[A-Z][A-Z\d]*-?$|^[A-Z][a-z]+-$/.test(prefix) ? prefix.charAt(0).toLowerCase() : undefined
}

/** Words that state a number without being English cardinals. Those that are also English words are left out. */
const COUNTING_FROM_TWO = [
  'zwei drei vier fünf sechs sieben acht neun zehn elf zwölf',
  'deux trois quatre cinq - sept huit neuf dix onze douze',
  'dos tres cuatro cinco seis siete ocho nueve diez - doce',
  'dois três quatro - - sete oito nove dez - -',
  '- tre quattro cinque sei sette otto - dieci undici dodici',
  'hai ba bốn - sáu bảy tám chín mười',
  'два три четыре пять шесть семь восемь девять десять',
  'ii iii iv - vi vii viii ix - xi xii xiii xiv xv xvi xvii xviii xix xx xxi',
  'double triple quadruple',
  'doubled tripled quadrupled',
  'twice thrice',
  'both',
]
const VALUES = new Map([
  ...COUNTING_FROM_TWO.flatMap((words) => words.split(' ').map((word, index): [string, number] => [word, index + 2])),
  ...Object.entries({ single: 1, once: 1, decade: 10, dozen: 12, fortnight: 14, century: 100, centenary: 100 }),
])
const COUNTS = 'one two three four five six seven eight nine'.split(' ')
const MULTIPLE = new RegExp(`\\b(${COUNTS.join('|')}|half a)[ -](dozen|decade|centur)`, 'g')
const MULTIPLES: Record<string, number> = { dozen: 12, decade: 10, centur: 100 }

const DENOMINATORS: Record<string, number> = {
  third: 3,
  quarter: 4,
  fourth: 4,
  fifth: 5,
  sixth: 6,
  eighth: 8,
  tenth: 10,
}
const FRACTION = new RegExp(`\\b(an?|${COUNTS.join('|')})[ -](${Object.keys(DENOMINATORS).join('|')})s?\\b`, 'g')
const FRACTION_SIGNS: Record<string, number> = { '½': 0.5, '¼': 0.25, '¾': 0.75, '⅓': 1 / 3, '⅔': 2 / 3 }

const HAN_DIGITS = '〇一二三四五六七八九'
const HAN_PLACES: Record<string, number> = { 十: 10, 百: 1e2, 千: 1e3, 万: 1e4, 萬: 1e4, 億: 1e8, 亿: 1e8 }

/** Numbers that evidence can state in passing, and that a sentence is never held to. */
function looseNumbers(text: string): number[] {
  const lower = text.toLowerCase()
  return [
    ...[...lower.matchAll(/\p{L}+/gu)].flatMap(([word]) => VALUES.get(word) ?? []),
    ...clockNumbers(lower),
    // A year with a footnote mark run into it: "in 2019.12 It".
    ...[...text.matchAll(/\b((?:19|20)\d\d)[.,]\d{1,2}\s+\p{Lu}/gu)].map(([, year]) => Number(year)),
    ...[...lower.matchAll(MULTIPLE)].map(
      ([, count = '', unit = '']) => (COUNTS.indexOf(count) + 1 || 0.5) * (MULTIPLES[unit] ?? 1),
    ),
    ...[...text.matchAll(/(?<!\d)(\d*) ?([½¼¾⅓⅔])/g)].map(
      ([, whole, sign = '']) => Number(whole) + (FRACTION_SIGNS[sign] ?? 0),
    ),
    ...[...text.matchAll(/[〇一二三四五六七八九十两][〇零一二三四五六七八九十百千万萬億亿两]*/g)].map(([run]) =>
      hanNumber(run),
    ),
  ]
}

/** Fractions in words, as percentages. */
function loosePercentages(text: string): number[] {
  const lower = text.toLowerCase()
  const fractions = [...lower.matchAll(FRACTION)].map(
    ([, count = '', part = '']) => (100 * (COUNTS.indexOf(count) + 1 || 1)) / (DENOMINATORS[part] ?? 1),
  )
  return /\bhal(?:f|ved)\b/.test(lower) ? [50, ...fractions] : fractions
}

/** The hour of each time of day on both clocks, and its minutes. */
function clockNumbers(lower: string): number[] {
  const times = lower.matchAll(/\b(\d\d?)(?:(?:[.:](\d\d))? ?([ap])\.?m\b|:(\d\d)\b)/g)
  return [...times].flatMap(([, hour, minutesWithHalf, half, minutes]) => [
    Number(hour),
    half === 'p' ? (Number(hour) % 12) + 12 : Number(hour) % 12 || 12,
    Number(minutes ?? minutesWithHalf ?? 0),
  ])
}

function hanNumber(run: string): number {
  let [total, section, digits] = [0, 0, 0]
  for (const character of run.replaceAll('两', '二').replaceAll('零', '〇')) {
    const place = HAN_PLACES[character]
    if (place === undefined) digits = digits * 10 + HAN_DIGITS.indexOf(character)
    else if (place < 1e4) [section, digits] = [section + (digits || 1) * place, 0]
    else [total, section, digits] = [total + (section + digits) * place, 0, 0]
  }
  return total + section + digits
}
