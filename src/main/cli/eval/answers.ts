/** About two sentences: where a report that answers first has done so. */
export const OPENING_WORDS = 50

const ARTICLES = new Set(['a', 'an', 'the'])
/** Scripts without spaces are matched character by character. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu

/** Null where the test does not apply to the task. */
export interface AnswerMatch {
  answerInReport: boolean | null
  answerInOpening: boolean | null
  yesNoRight: boolean | null
}

/**
 * Finding an answer's words in a report shows nothing where any report would have them: "no" is in most, and an answer
 * that the question names ("Which is older, A or B?") is in all that discuss it. So those are not looked for.
 */
export function matchAnswer(question: string, answers: string[], body: string): AnswerMatch {
  const wanted = answers.map(wordsOf).filter((answer) => answer.length > 0)
  const words = wordsOf(body)
  const none = { answerInReport: null, answerInOpening: null, yesNoRight: null }
  const yesOrNo = wanted.map((answer) => answer.join(' ')).find((answer) => answer === 'yes' || answer === 'no')
  // The mark after the word tells "No, it is not" from "No passage was found".
  if (yesOrNo)
    return { ...none, yesNoRight: /^\s*(yes|no)\s*([,.;:!–—]|-\s|$)/i.exec(body)?.[1]?.toLowerCase() === yesOrNo }

  const isIn = (text: string[]): boolean =>
    wanted.some((answer) => ` ${text.join(' ')} `.includes(` ${answer.join(' ')} `))
  if (wanted.length === 0 || isIn(wordsOf(question))) return none
  return { ...none, answerInReport: isIn(words), answerInOpening: isIn(words.slice(0, OPENING_WORDS)) }
}

/** Without case, accents, punctuation or articles. A number stays whole, so 96 is not found in 96.7. */
function wordsOf(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, '')
    .replace(/(?<=\d),(?=\d{3}\b)/g, '')
    .toLowerCase()
  const words = plain.replace(UNSPACED, ' $& ').match(/\d+(?:\.\d+)*|[\p{L}\p{M}]+/gu) ?? []
  return words.filter((word) => !ARTICLES.has(word))
}
