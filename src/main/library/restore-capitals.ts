import type { Corpus } from './corpus'

const SAMPLED_PASSAGES = 12
/** A word within a sentence, where a capital means something. */
const INNER_WORD = /(?<=\p{Ll},? )\p{L}+/gu

/** A question typed in lower case gets a capital for each word that the sources only ever write with one. */
export function restoreCapitals(corpus: Corpus, question: string): string {
  if (/(?<=.)\p{Lu}\p{L}/u.test(question)) return question
  const names = corpus.weigh(question).flatMap((term) => {
    const uses = corpus
      .match([term], SAMPLED_PASSAGES)
      .flatMap(({ kind, text }) => (kind === 'prose' ? (text.match(INNER_WORD) ?? []) : []))
      .filter((word) => word.toLowerCase() === term.word)
    return uses.length > 0 && !uses.includes(term.word) ? [term.word] : []
  })
  return question.replace(/\p{L}+/gu, (word) =>
    names.includes(word) ? word.charAt(0).toUpperCase() + word.slice(1) : word,
  )
}
