import { expect, it } from 'vitest'
import { lamAlefMenderFor } from './lam-alef'

/** Words are given as their glyphs in reading order, and drawn from the left. */
function drawn(...words: string[][]): string[] {
  return words.flatMap((word) => [...word, ' ']).toReversed()
}

it('turns a ligature’s letters back, and leaves an alef and a lam that were drawn apart', () => {
  const mend = lamAlefMenderFor(drawn(['خ', 'لا', 'ل'], ['ق', 'ا', 'ل']))
  expect(mend('خالل قال')).toBe('خلال قال')
})

it('leaves a word that the page has in both spellings', () => {
  const mend = lamAlefMenderFor(drawn(['س', 'لا', 'م'], ['س', 'ا', 'ل', 'م']))
  expect(mend('سالم')).toBe('سالم')
})
