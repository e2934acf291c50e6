import { splitSentences } from '../text/sentences'
import { termsOf } from '../text/terms'

const QUESTION_WORD = /(?:what|when|where|which|who|whom|whose|why|how)\b/i
const JOINT = new RegExp(String.raw`;\s+(?:and\s+)?|,\s+and\s+(?=${QUESTION_WORD.source})`, 'i')
const POINTS_BACK = /\b(?:it|its|they|them|their|he|him|his|she|her|this|that|these|those)\b/i

/** The things that a question asks, each of which can be searched for alone. */
export function partsOf(question: string): string[] {
  return splitSentences(question)
    .map(({ start, end }) => question.slice(start, end))
    .filter((sentence) => termsOf(sentence).length >= 2)
    .flatMap(clausesOf)
}

function clausesOf(sentence: string): string[] {
  const clauses = sentence.split(JOINT)
  const leansOnAnother = clauses.slice(1).some((clause) => POINTS_BACK.test(clause)) || !clauses.every(hasSubject)
  if (clauses.length === 1 || leansOnAnother) return [sentence]
  return clauses.map((clause) => {
    const capitalised = clause.replace(/^\p{Ll}+\b/u, (word) => word.charAt(0).toUpperCase() + word.slice(1))
    return isQuestion(clause) ? capitalised.replace(/[.?]*$/, '?') : capitalised
  })
}

/** "When is Easter" has one, but "how much was saved" takes its subject from the clause before. */
function hasSubject(clause: string): boolean {
  const terms = termsOf(clause)
  return terms.length >= 2 || (isQuestion(clause) && terms.some(({ isName }) => isName))
}

function isQuestion(clause: string): boolean {
  return clause.search(QUESTION_WORD) === 0
}
