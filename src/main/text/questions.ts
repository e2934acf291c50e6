import { termsOf, wordsOf, type Term } from './terms'

const setOf = (words: string): Set<string> => new Set(wordsOf(words))

const SUMMARY =
  /\b(?:summar(?:y|ies|i[sz]e|i[sz]ing)|overview|gist|(?:main|key) (?:points|takeaways|findings))\b|^outline\b|^what(?:['’]s| is| are) .+ about\W*$/i
/** "An executive summary" is a summary. */
const KIND_OF_SUMMARY = /(?<=\ban? )\p{L}+ (?=summary|overview)/iu
const ALL_DOCUMENTS =
  /\b(?:all|each|every|the|these|those|this|my|our)(?: \d+)? (?:documents|docs|files|papers|reports|pdfs|articles|sources|folder)\b|\b(?:each|every) (?:document|file)\b|\beverything\b/i
const NARROWING = /\b(?:about|on|regarding|concerning|that|which|mentioning|related|relating) \S/i

/** With nothing else to go on, these ask what the documents are about. */
const OVERVIEW_WORDS = setOf(`
  summary summarise summarize summarizing summarising overview outline gist main key points takeaways themes topics
  findings contents contain cover papers reports notes articles short brief briefly quick write every one
`)

/** In a request for a summary, these say what kind of summary or of document, not what subject. */
const MANNER_WORDS = setOf(`
  plain english simple simply terms words language concise detailed executive general overall high level bullet
  bullets sentence sentences paragraph paragraphs few two three paper report article text provide create quickly
`)

/** "Summarise these files" and "What are these documents about?" name no subject, and mean every document. */
export function asksForOverview(question: string): boolean {
  const terms = termsOf(question)
  if (terms.length === 0) return /\b(documents?|docs?|files?|folder|pdfs?|sources)\b/i.test(question)
  if (!SUMMARY.test(question)) return terms.every(({ word }) => OVERVIEW_WORDS.has(word))
  // What follows "all the documents" says how or for whom to summarise them, unless it narrows them down.
  const [before = '', ...after] = question.split(ALL_DOCUMENTS)
  return subjectIn(before).length === 0 && !NARROWING.test(after.join(' '))
}

/** What a summary is wanted of. Null for any other question, and for a summary of everything. */
export function subjectOfSummary(question: string): Term[] | null {
  const subject = SUMMARY.test(question) && !asksForOverview(question) ? subjectIn(question) : []
  return subject.length === 0 ? null : subject
}

/** "What sample size does each paper use?" wants every document visited, not the best matches. */
export function asksAboutEveryDocument(question: string): boolean {
  const every =
    /\b(?:all|each|every)(?: one)?(?: of)?(?: (?:the|these|those|my|our))?(?: \d+)? (?:document|doc|file|paper|report|pdf|article)s?\b|\b(?:all|each) of (?:these|them)\b(?! \p{L})/iu
  return every.test(question) || asksForOverview(question)
}

/** Too little to search for: no subject at all, or one bare word. */
export function isVague(question: string): boolean {
  return !asksForOverview(question) && (termsOf(question).length === 0 || wordsOf(question).length === 1)
}

function subjectIn(request: string): Term[] {
  return termsOf(request.replace(KIND_OF_SUMMARY, '')).filter(
    ({ word }) => !OVERVIEW_WORDS.has(word) && !MANNER_WORDS.has(word),
  )
}
