import { sentencesOf, textOf } from '@shared/report/reading'
import type { Draft, Sentence } from '@shared/report/schema'

export interface Change {
  /** The index of the first sentence that differs. */
  at: number
  before: Sentence[]
  after: Sentence[]
}

/** What one edit did. Citations go by their passages, since an edit may renumber those of every later sentence. */
export function changeBetween(before: Draft, after: Draft): Change {
  const keysOf = ({ blocks, citations }: Draft): string[] =>
    sentencesOf(blocks).map((sentence) => {
      const cited = sentence.citations
        .map((number) => citations[number - 1]?.quote)
        .toSorted((a = '', b = '') => a.localeCompare(b))
      return JSON.stringify([textOf(sentence), sentence.verdict, sentence.review, cited])
    })
  const { head, tail } = sharedEnds(keysOf(before), keysOf(after))
  const middleOf = ({ blocks }: Draft): Sentence[] => sentencesOf(blocks).slice(head, tail === 0 ? undefined : -tail)
  return { at: head, before: middleOf(before), after: middleOf(after) }
}

/** Two texts as the words that they begin and end with, and those that differ between. */
export function compareWords(before: string, after: string): Record<'head' | 'removed' | 'added' | 'tail', string> {
  const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })
  const wordsOf = (text: string): string[] => [...segmenter.segment(text)].map(({ segment }) => segment)
  const [old, fresh] = [wordsOf(before), wordsOf(after)]
  const { head, tail } = sharedEnds(old, fresh)
  return {
    head: old.slice(0, head).join(''),
    removed: old.slice(head, old.length - tail).join(''),
    added: fresh.slice(head, fresh.length - tail).join(''),
    tail: old.slice(old.length - tail).join(''),
  }
}

function sharedEnds(one: string[], other: string[]): { head: number; tail: number } {
  const shorter = Math.min(one.length, other.length)
  let [head, tail] = [0, 0]
  while (head < shorter && one[head] === other[head]) head++
  while (head + tail < shorter && one.at(-1 - tail) === other.at(-1 - tail)) tail++
  return { head, tail }
}
