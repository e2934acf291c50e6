import { stemmer } from 'stemmer'
import { eng as STOP_WORDS } from 'stopword'
import { fold } from '../find/words'

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u

export interface Piece {
  text: string
  isMatch: boolean
}

/** The text in pieces, with the query's words apart, whatever their case, accents or English ending. */
export function markWords(text: string, query: string): Piece[] {
  const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })
  const words = [...segmenter.segment(query)].filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment)
  const telling = words.filter((word) => !STOP_WORDS.includes(fold(word)))
  const stems = new Set((telling.length > 0 ? telling : words).map(stemOf))
  // Where no spaces part the words, a particle or a neighbour may cling to one.
  const unspaced = words.filter((word) => word.length > 1 && UNSPACED.test(word))

  const pieces: Piece[] = []
  for (const { segment } of segmenter.segment(text)) {
    const isMatch = stems.has(stemOf(segment)) || unspaced.some((word) => segment.includes(word))
    const last = pieces.at(-1)
    if (last?.isMatch === isMatch) last.text += segment
    else pieces.push({ text: segment, isMatch })
  }
  return pieces
}

/** Brings the first match into sight, by dropping earlier lines and all but `lead` characters of its own. */
export function fromFirstMatch(pieces: Piece[], lead: number): Piece[] {
  const [first, ...rest] = pieces
  if (first === undefined || first.isMatch || rest.length === 0) return pieces
  const line = first.text.slice(first.text.lastIndexOf('\n') + 1)
  const kept = line.length <= lead ? line : `…${line.slice(-lead).replace(/^\S{0,20}\s|^[\uDC00-\uDFFF]/, '')}`
  return [{ text: kept, isMatch: false }, ...rest]
}

function stemOf(word: string): string {
  return stemmer(fold(word))
}
