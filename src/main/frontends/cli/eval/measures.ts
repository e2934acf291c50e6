/** About two sentences: where a report that answers first has done so. */
const OPENING_WORDS = 50

const ARTICLES = new Set(['a', 'an', 'the'])
/** Scripts without spaces are matched character by character. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu

/** Null where the test does not apply to the task. */
interface AnswerMatch {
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

/** What is measured of each task, in the order of the CSV's columns. A share is from 0 to 1, and yes counts as 1. */
export const MEASURES = {
  firstScore: { label: 'First draft’s score, of 10', unit: 'number' },
  finalScore: { label: 'Final score, of 10', unit: 'number' },
  lift: { label: 'Lift', unit: 'number' },
  faithfulness: { label: 'Faithfulness, 1 to 5', unit: 'number' },
  relevance: { label: 'Relevance, 1 to 5', unit: 'number' },
  coverage: { label: 'Coverage, 1 to 5', unit: 'number' },
  briefKeptAll: { label: 'Brief kept every requirement', unit: 'share' },
  briefInventedNone: { label: 'Brief invented none', unit: 'share' },
  writtenByModel: { label: 'Report written by a model', unit: 'share' },
  supported: { label: 'Sentences supported or quoted', unit: 'share' },
  goldRecall: { label: 'Gold sources cited', unit: 'share' },
  goldPrecision: { label: 'Cited sources that are gold', unit: 'share' },
  answerInReport: { label: 'Answer in the report', unit: 'share' },
  answerInOpening: { label: `Answer in its first ${OPENING_WORDS} words`, unit: 'share' },
  yesNoRight: { label: 'Opens with the right yes or no', unit: 'share' },
  words: { label: 'Words', unit: 'count' },
  modelCalls: { label: 'Model calls', unit: 'number' },
  inputTokens: { label: 'Input tokens', unit: 'count' },
  outputTokens: { label: 'Output tokens', unit: 'count' },
  costUsd: { label: 'Cost', unit: 'dollars' },
  seconds: { label: 'Seconds', unit: 'number' },
  judgeCalls: { label: 'Judge’s calls', unit: 'number' },
  judgeTokens: { label: 'Judge’s tokens', unit: 'count' },
  judgeCostUsd: { label: 'Judge’s cost', unit: 'dollars' },
} as const

export type Measure = keyof typeof MEASURES
export type Unit = (typeof MEASURES)[Measure]['unit']

export const MEASURE_NAMES = Object.keys(MEASURES) as Measure[]
