import type { Sentence, Verdict } from '@shared/report/schema'
import { aliasOf, settingOf, type Excerpt } from '../text/evidence'
import { bare } from '../text/folding'
import type { Marker } from '../text/markdown-inline'
import { sentenceTextsOf } from '../text/sentences'
import { checkCalculation, unmatchedFigures } from './figures/check'

export type Judgement = Pick<Sentence, 'verdict' | 'reason' | 'judge' | 'calculations'>

interface Claim {
  text: string
  cited: Excerpt[]
  /** All that the writer marked on it but its real citations. */
  markers: Marker[]
  /** Values that it may state without a source or a calculation. */
  derivable?: number[]
}

/** What a report's reasoning may build on. */
export interface Given {
  /** The brief, and the evidence cited anywhere in the report. */
  texts: string[]
  /** The report's calculations that hold, wherever in it they stand. */
  derivations: { calculation: string; value: number }[]
}

/** Works the calculations out in turn, each with the results of those before it. */
export function givenBy(texts: string[], calculations: string[]): Given {
  const given: Given = { texts, derivations: [] }
  // Twice, since a summary may build on a figure that is worked out further down.
  for (const calculation of [...calculations, ...calculations]) {
    if (given.derivations.some((done) => done.calculation === calculation)) continue
    const result = checkCalculation(calculation, inputsIn(given))
    if (result.ok) given.derivations.push({ calculation, value: result.value })
  }
  return given
}

/** What code alone can tell of a sentence. Where it finds no fault the `judge` is null, and a model has the last word. */
export function judgeByCode({ text, cited, markers, derivable = [] }: Claim, given: Given): Judgement {
  const [invention] = markers.flatMap((marker) => describeInvention(marker, cited) ?? [])
  if (invention !== undefined) return settled('unsupported', invention)
  if (cited.some(({ quote }) => isWholeSentenceOf(quote, text))) return settled('quoted', null)

  const reasoning = markers.filter((marker) => marker.kind === 'analysis')
  const own = reasoning.flatMap(({ calculation }) => calculation ?? [])
  const results = own.map((calculation) => checkCalculation(calculation, inputsIn(given)))
  const miscalculation = results.find((result) => !result.ok)
  if (miscalculation) return settled('unsupported', miscalculation.reason)

  const isClaim = reasoning.length === 0 && cited.length > 0
  const grounds = [...cited.map(settingOf), ...(isClaim ? [] : given.texts)]
  const derived = [...derivable, ...results.flatMap((result) => (result.ok ? result.value : []))]
  // A passage need not repeat the name of its subject, such as "BM25". Whether it is about that is for a model to say.
  const isKnownName = (figure: string): boolean =>
    /^\p{L}{2}/u.test(figure) && /\p{L}-?\d/u.test(figure) && given.texts.some((known) => known.includes(figure))
  const lacking = (values: number[]): string[] =>
    unmatchedFigures(text, grounds, values).filter((figure) => !isKnownName(figure))
  const missing = lacking(derived)
  // A summary restates a figure without repeating its arithmetic.
  const restated = given.derivations.filter(
    ({ value }) => missing.length > 0 && lacking([...derived, value]).length < missing.length,
  )
  const figures = restated.length === 0 ? missing : lacking([...derived, ...restated.map(({ value }) => value)])
  const doubt = reasoning.length === 0 && cited.length === 0 ? 'uncited' : 'unsupported'
  if (figures.length > 0) {
    const unstated = derived.filter((value) => lacking([value]).length === lacking([]).length)
    return settled(doubt, describeFigures(figures, isClaim, unstated))
  }
  if (unmatchedQuotations(text, grounds).length > 0)
    return settled(doubt, 'The words in quotation marks are not in the cited passage.')

  const calculations = [...own, ...restated.map(({ calculation }) => calculation)]
  if (calculations.length > 0) return { verdict: 'analysis', reason: null, judge: null, calculations }
  return { verdict: reasoning.length > 0 ? 'analysis' : isClaim ? 'unchecked' : 'uncited', reason: null, judge: null }
}

function inputsIn({ texts, derivations }: Given): string[] {
  return [...texts, ...derivations.map(({ value }) => value.toLocaleString('en-US', { maximumFractionDigits: 6 }))]
}

function settled(verdict: Verdict, reason: string | null): Judgement {
  return { verdict, reason, judge: 'code' }
}

function describeInvention(marker: Marker, cited: Excerpt[]): string | null {
  if (marker.kind === 'analysis') return null
  if (marker.kind === 'link') return 'The writer gave a link that is in none of the sources. It was removed.'
  // A paper's own "[12]" may come along with its words.
  if (marker.kind === 'number' && cited.some(({ quote }) => quote.includes(marker.text))) return null
  const pointer = marker.kind === 'alias' ? `[${aliasOf(marker.index)}]` : marker.text
  return `The writer cited ${pointer}, which is not among the evidence. That citation was removed.`
}

function describeFigures(figures: string[], isClaim: boolean, derived: number[]): string {
  const named = `${figures.map((figure) => `“${figure}”`).join(', ')} ${figures.length === 1 ? 'is' : 'are'}`
  if (isClaim) return `${named} not in the cited passage.`
  const results = derived.map((value) => value.toLocaleString('en-US', { maximumSignificantDigits: 7 }))
  return `${named} in no cited passage${results.length === 0 ? '' : `, and the arithmetic gives ${results.join(' and ')}`}.`
}

/** Part of a sentence will not do: it could leave out the "not". Nor may punctuation differ: 1.5 is not 15. */
export function isWholeSentenceOf(quote: string, text: string): boolean {
  const wording = (sentence: string): string => sentence.replace(/\s+/g, ' ').replace(/^[“"]|[.”"\s]+$/g, '')
  return sentenceTextsOf(quote).some((sentence) => wording(sentence) === wording(text))
}

/** Every pair of marks is matched, however short, or one's closing mark would pair with the next one's opening. */
const QUOTED = /[“"«„]([^“”"«»„]+)[”"»“]/g
/** Shorter runs in quotation marks are terms and scare quotes more often than quotations. */
const FEWEST_WORDS = 4
const SMALL_WORD = /^(?:an?|the|and|or|of|in|on|at|to|for|from|with|by|vs?)$/
/** A saying that describes a noun, as in 'a "wait and see for now" approach', is put in nobody's mouth. */
const SAYING =
  /\ban? (?:\p{Ll}+ )?[“"][^“”"]+[”"] (?:approach|attitude|strategy|mentality|policy|problem|situation)\b/gu
const OMISSION = /…|\.{3}|\[[^\]]*\]/

/** The sentence's quotations, or their parts between omissions, that none of the texts has. */
export function unmatchedQuotations(sentence: string, texts: string[]): string[] {
  const parts = [...sentence.replace(SAYING, '').matchAll(QUOTED)]
    .map(([, words = '']) => words)
    .filter((words) => words.trim().split(/\s+/).length >= FEWEST_WORDS && !isTitle(words))
    .flatMap((words) => words.split(OMISSION))
  return parts.filter((words) => !texts.some((text) => spelt(text).includes(spelt(words))))
}

/** A publisher changes a speaker's "honour" to "honor", and "realise" to "realize". */
function spelt(text: string): string {
  return bare(text.replace(/(?<=\p{L}{3})our/giu, 'or').replace(/(?<=\p{L}{2}[iy])z/giu, 's'))
}

/** The name of a work, which a source may give in a longer or a shorter form. Only its small words lack capitals. */
function isTitle(words: string): boolean {
  return /\p{Lu}/u.test(words) && (words.match(/(?<!\S)\p{Ll}+/gu) ?? []).every((word) => SMALL_WORD.test(word))
}
