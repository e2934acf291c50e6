import { textAfter, textBefore, type Quantity } from '../../text/figures/figure'
import { withSuffixes } from './scales'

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
export function readNumberWords(text: string): Quantity[] {
  const phrases: Phrase[] = []
  for (const { 0: written, index } of text.matchAll(NUMBER_WORD)) {
    const word = written.toLowerCase()
    const value = CARDINALS.get(word) ?? ORDINALS.get(word) ?? SCALES.get(word) ?? 0
    const isScale = SCALES.has(word)
    let phrase = phrases.at(-1)
    if (!phrase || !continues(phrase, text.slice(phrase.end, index), word, value)) {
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

function continues({ last, ordinal, open }: Phrase, gap: string, word: string, value: number): boolean {
  if (ordinal) return false
  const joined = /^[ \n-]$/.test(gap)
  if (SCALES.has(word)) return joined && value > last && (value > 100 || open < 100)
  if (last >= 100) return joined || gap === ' and '
  return joined && last >= 20 && value > 0 && value < 10
}

function quantityOf(text: string, { start, end, closed, open, last, ordinal, vague }: Phrase): Quantity {
  const value = closed + open
  const scale = last >= 100 && !ordinal ? last : 1
  const quantity = withSuffixes(text, { start, end }, [{ value, step: value % scale === 0 ? scale : scale / 10 }])
  const counting = value <= LARGEST_COUNTING_WORD && !quantity.percent
  const idiom = ordinal && /^[ -]hour\b/.test(textAfter(text, end))
  return { ...quantity, scale: scale * quantity.scale, loose: vague || counting || idiom }
}
