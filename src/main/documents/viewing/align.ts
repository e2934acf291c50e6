import type { TextRange } from '@shared/document/snapshot'
import { splitBefore } from '@shared/lists'
import { isUnspaced } from '../join-lines'
import type { Word } from './words'

/** Layout drops, adds or changes hyphens, dots, bars and accents, so only these count. */
const TELLING = /[\p{L}\p{N}]/gu
/** A shorter match must be whole words of the text, or it is likely chance. */
const SHORTEST_LOOSE_MATCH = 8
const LONGEST_RESPELT = 40

interface Piece {
  word: Word
  key: string
}

/** Consecutive pieces whose keys are spelt out from `at` in the text's letters. */
interface Match {
  pieces: Piece[]
  at: number
}

/**
 * Where in `text` each word of the page went. Layout moves whole lines and cells about, so the two are matched in
 * stretches, longest first, and a phrase that recurs is told apart by what surrounds it.
 */
export function align(words: readonly Word[], text: string): Map<Word, TextRange> {
  const { letters, offsets } = lettersOf(text)
  const startsWord = (at: number): boolean => {
    const between = text.slice(offsets[at - 1] ?? 0, (offsets[at] ?? text.length) + 1)
    return at === 0 || at === letters.length || /[^\p{L}\d]/u.test(between) || isUnspaced(between)
  }
  const pieces = words.map((word) => ({ word, key: keyOf(word.text) })).filter(({ key }) => key !== '')
  const byLength: Match[][] = []
  const offer = (match: Match): void => {
    const length = match.pieces.reduce((sum, { key }) => sum + key.length, 0)
    const isLikely = length >= SHORTEST_LOOSE_MATCH || (startsWord(match.at) && startsWord(match.at + length))
    if (length > 0 && isLikely) (byLength[length] ??= []).push(match)
  }
  for (const order of [pieces, inRows(pieces)]) for (const match of matchesOf(order, letters)) offer(match)

  const places = new Map<Word, TextRange>()
  const taken = new Uint8Array(letters.length)
  for (let length = byLength.length - 1; length > 0; length--) {
    for (const match of byLength[length] ?? []) {
      const free = splitAt(
        match,
        ({ word, key }, at) => places.has(word) || taken.subarray(at, at + key.length).includes(1),
      )
      if (free[0]?.pieces.length !== match.pieces.length) {
        free.forEach(offer)
        continue
      }
      let { at } = match
      for (const { word, key } of match.pieces) {
        places.set(word, { start: offsets[at] ?? 0, end: (offsets[at + key.length - 1] ?? 0) + 1 })
        taken.fill(1, at, (at += key.length))
      }
    }
  }
  placeRespelt(pieces, places, text)
  return places
}

/** Words whose spelling layout mended match nothing, but lie between two that do, as does what they became. */
function placeRespelt(pieces: readonly Piece[], places: Map<Word, TextRange>, text: string): void {
  let unplaced: Word[] = []
  let start = 0
  for (const { word } of pieces) {
    const place = places.get(word)
    if (!place) {
      unplaced.push(word)
      continue
    }
    const between = unplaced.length > 0 ? text.slice(start, place.start) : ''
    const first = between.length <= LONGEST_RESPELT ? between.search(TELLING) : -1
    const end = start + between.trimEnd().length
    if (first >= 0 && unplaced.length <= 3)
      for (const other of unplaced) places.set(other, { start: start + first, end })
    unplaced = []
    start = place.end
  }
}

export function keyOf(text: string): string {
  return (
    text
      .normalize('NFKD')
      .toLowerCase()
      .match(TELLING)
      ?.join('')
      .replace(/[ıς\u02B0-\u02FF]/g, '') ?? ''
  )
}

/** The text's key, and the offset that each of its characters came from. */
export function lettersOf(text: string): { letters: string; offsets: number[] } {
  let letters = ''
  const offsets: number[] = []
  for (const { 0: character, index } of text.matchAll(/\S/gu)) {
    letters += keyOf(character)
    while (offsets.length < letters.length) offsets.push(index)
  }
  return { letters, offsets }
}

/** Every stretch of pieces that occurs in `letters` and could not be made longer. */
function* matchesOf(pieces: readonly Piece[], letters: string): Generator<Match> {
  for (const [first, { key }] of pieces.entries()) {
    const before = pieces[first - 1]?.key
    for (let at = letters.indexOf(key); at >= 0; at = letters.indexOf(key, at + 1)) {
      if (before !== undefined && letters.endsWith(before, at)) continue
      let [end, reach] = [first, at]
      for (let next = pieces[end]; next && letters.startsWith(next.key, reach); next = pieces[++end]) {
        reach += next.key.length
      }
      yield { pieces: pieces.slice(first, end), at }
    }
  }
}

/** A table that was drawn a column at a time is read a row at a time. */
function inRows(pieces: readonly Piece[]): Piece[] {
  const rows = splitBefore(
    pieces.toSorted((a, b) => a.word.bottom - b.word.bottom),
    ({ word: { top, bottom } }, [first]) => bottom - first.word.bottom >= (bottom - top) / 2,
  )
  return rows.flatMap((row) => row.sort((a, b) => a.word.left - b.word.left))
}

/** What is left of a match without the pieces that are spoken for. */
function splitAt(match: Match, isTaken: (piece: Piece, at: number) => boolean): Match[] {
  const parts: Match[] = []
  let open: Match | null = null
  let { at } = match
  for (const piece of match.pieces) {
    if (isTaken(piece, at)) open = null
    else if (open) open.pieces.push(piece)
    else parts.push((open = { pieces: [piece], at }))
    at += piece.key.length
  }
  return parts
}
