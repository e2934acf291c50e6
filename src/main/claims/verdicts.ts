import { joinCells } from '@shared/document/cells'
import type { Sentence, Verdict } from '@shared/report/schema'
import { aliasOf, settingOf, type Excerpt } from '../text/evidence'
import type { Figure } from '../text/figures/in-sentence'
import { bare } from '../text/folding'
import type { Marker } from '../text/markdown-inline'
import { sentenceTextsOf } from '@shared/report/split-sentences'
import { checkFigures, type FigureCheck } from './figures/check'
import { gives, isArithmetic, type Working } from './figures/derive'
import { placeOfFact, statedBy, valueOf, type Fact } from './figures/facts'
import { recompute } from './figures/recompute'
import { readClaim } from './figures/wording'

export type Judgement = Pick<
  Sentence,
  'verdict' | 'reason' | 'judge' | 'calculations' | 'calculation' | 'unfound' | 'isFromPicture'
>

export interface Judged {
  judgements: Map<Sentence, Judgement>
  /** Those whose evidence says otherwise. */
  contradicted: Set<Sentence>
  /** Why some were left unjudged. */
  problem: string | null
}

interface Claim {
  text: string
  /** For a table's cell: its row and its column. */
  place: string | null
  cited: Excerpt[]
  /** All that the writer marked on it but its real citations. */
  markers: Marker[]
}

/** What a report's reasoning may build on. */
export interface Given {
  /** What the user said. */
  premises: string[]
  /** The evidence cited anywhere in the report. */
  excerpts: Excerpt[]
  /** The arithmetic that its writer gave, where that holds. */
  worked: Working[]
}

/**
 * Works the calculations out in turn, each with the results of those before it. Where a number is in several
 * places, it is taken from the evidence that `citedWith` has for that calculation.
 */
export function givenBy(
  premises: string[],
  excerpts: Excerpt[],
  calculations: string[],
  citedWith: Map<string, Excerpt[]> = new Map(),
): Given {
  const facts = calculations.length > 0 ? statedBy(excerpts, premises).facts : []
  const worked = new Map<string, Working>()
  // Twice, since a summary may build on a figure that is worked out further down.
  for (const calculation of [...calculations, ...calculations]) {
    const own = statedBy(citedWith.get(calculation) ?? []).facts
    const working = worked.get(calculation) ?? recompute(calculation, [...own, ...facts], [...worked.values()])
    if (working && isArithmetic(working)) worked.set(calculation, working)
  }
  return { premises, excerpts, worked: [...worked.values()] }
}

interface CodeVerdict {
  judgement: Judgement
  /** The evidence that its recomputed figures come from. */
  inputs: Excerpt[]
  isContradicted?: boolean
}

/** What code alone can tell of a sentence. Where it is not certain the `judge` is null, and a model has the last word. */
export function judgeByCode(claim: Claim, given: Given): CodeVerdict {
  const { text, place, cited, markers } = claim
  const [invention] = markers.flatMap((marker) => describeInvention(marker, cited) ?? [])
  if (invention !== undefined) return settled('unsupported', invention)
  if (cited.some(({ quote }) => isWholeSentenceOf(quote, text))) return settled('quoted', null)

  const reasoning = markers.filter((marker) => marker.kind === 'analysis')
  const offered = reasoning.flatMap(({ calculation }) => calculation ?? [])
  const isClaim = reasoning.length === 0 && cited.length > 0
  const isUncited = reasoning.length === 0 && cited.length === 0
  const wider = isClaim ? {} : { others: given.excerpts, premises: given.premises }
  const own = cited.length > 0 && checkFigures(text, place, { cited, offered, worked: given.worked })
  const check =
    own && (isClaim || own.contradiction || own.doubts.length === 0)
      ? own
      : checkFigures(text, place, { cited, offered, worked: given.worked, ...wider })
  const picture = cited.find(({ region }) => region)
  if (picture && !check.contradiction) {
    const reason = `The model read this from a picture of page ${picture.page}. Compare it with the page.`
    return {
      judgement: {
        verdict: 'unchecked',
        judge: null,
        ...figureFindingsOf(check, text, place),
        reason,
        isFromPicture: true,
      },
      inputs: [],
    }
  }
  if (check.contradiction && (isClaim || offered.length > 0))
    return { ...settled('unsupported', check.contradiction), isContradicted: true }
  if (check.contradiction) check.doubts.push({ figure: text, reason: check.contradiction })
  if (isUncited && check.doubts.length > 0) return settled('uncited', reasonOf(check))
  const grounds = [...cited, ...(wider.others ?? [])].map(settingOf)
  if (unmatchedQuotations(text, [...grounds, ...(wider.premises ?? [])]).length > 0)
    return settled(isUncited ? 'uncited' : 'unsupported', 'The words in quotation marks are not in the cited passage.')

  const inputs = [
    ...new Set(check.workings.flatMap((working) => working.inputs.flatMap(({ excerpt }) => excerpt ?? []))),
  ]
  const isOpen = isClaim || inputs.length > 0 || check.doubts.length > 0
  const verdict = isOpen ? 'unchecked' : isUncited && check.workings.length === 0 ? 'uncited' : 'analysis'
  return { judgement: { verdict, judge: null, ...figureFindingsOf(check, text, place) }, inputs }
}

/** A total may be over thousands of rows, and its expression says how many. */
const MOST_INPUTS = 24

/** What a sentence keeps of the check of its figures. */
export function figureFindingsOf(
  check: Omit<FigureCheck, 'contradiction'>,
  text: string,
  place: string | null,
): Omit<Judgement, 'verdict' | 'judge'> {
  const { doubts } = check
  const workings = [
    ...new Map(check.workings.map((working) => [`${working.expression} ${working.value}`, working])).values(),
  ]
  const [first] = workings
  const inputs = [...new Set(workings.flatMap((working) => working.inputs))]
  return {
    reason: reasonOf(check),
    ...(doubts.length > 0 && { unfound: doubts.map(({ figure }) => figure) }),
    ...(first && {
      calculations: workings.map(({ expression }) => expression),
      calculation: {
        expression: first.expression,
        inputs: inputs.slice(0, MOST_INPUTS).map(inputOf),
        value: Number(first.value.toPrecision(12)),
        results: workings.map((working) => resultOf(working, readClaim(text, place).amounts)),
      },
    }),
  }
}

function inputOf(fact: Fact): NonNullable<Sentence['calculation']>['inputs'][number] {
  const { text, cell, excerpt, label } = fact
  const rows = cell?.table.rows ?? []
  const row = rows.findIndex((one) => one === fact.line)
  const line = cell ? excerpt?.quote.split(/\n+/)[row] : label
  // Two cells of a row may hold one number, and "12" is also in "2012".
  const earlier = joinCells(rows[row]?.slice(0, cell?.index) ?? []).length
  const offset = earlier ? line?.indexOf(text, earlier) : line?.search(`(?<![\\d.,])${RegExp.escape(text)}(?!\\d)`)
  return {
    text,
    value: valueOf(fact),
    place: placeOfFact(fact),
    ...(offset !== undefined && offset >= 0 && { line, offset }),
  }
}

/** To more digits than a sentence rounds it to. */
function resultOf(working: Working, figures: Figure[]): string {
  const { value } = working
  const isPercent = figures.find((figure) => gives(working, figure))?.quantity.percent
  const notation = Math.abs(value) >= 1e6 ? 'compact' : 'standard'
  const maximumSignificantDigits = isPercent ? 4 : 7
  return `${value.toLocaleString('en-US', { notation, compactDisplay: 'long', maximumSignificantDigits })}${isPercent ? '%' : ''}`
}

function reasonOf({ doubts }: Pick<FigureCheck, 'doubts'>): string | null {
  return [...new Set(doubts.map(({ reason }) => reason))].slice(0, 3).join(' ') || null
}

export function settled(verdict: Verdict, reason: string | null): CodeVerdict {
  return { judgement: { verdict, reason, judge: 'code' }, inputs: [] }
}

function describeInvention(marker: Marker, cited: Excerpt[]): string | null {
  if (marker.kind === 'analysis') return null
  if (marker.kind === 'link') return 'The writer gave a link that is in none of the sources. It was removed.'
  // A paper's own "[12]" may come along with its words.
  if (marker.kind === 'number' && cited.some(({ quote }) => quote.includes(marker.text))) return null
  const pointer = marker.kind === 'alias' ? `[${aliasOf(marker.index)}]` : marker.text
  return `The writer cited ${pointer}, which is not among the evidence. That citation was removed.`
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
