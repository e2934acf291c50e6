import { monthCalled } from '../../text/figures/dates'
import { declaredScales, scaled, textAfter, textBefore } from '../../text/figures/figure'
import { figuresIn, yearsIn, type Figure, type Figures } from '../../text/figures/in-sentence'
import { stemsOf, termsOf } from '../../text/terms'
import type { Fact } from './facts'

// These words choose which arithmetic to try and which matches to doubt. Without them a figure goes to the judge.
const RISE = String.raw`r[io]s(?:e[ns]?|ing)|increas\w+|gr[eo]w\w*|up|higher|more|gain(?:ed)|climb\w+|jump\w+|surg\w+|soar\w*|expand\w+|widen\w*|above|exceed\w+`
const FALL = String.raw`f[ae]ll\w*|decreas\w+|declin\w+|drop\w*|down|lower|less|fewer|shr[aiu]nk\w*|reduc\w+|cut|slid|slipp?\w*|slow\w+|slump\w+|plung\w+|narrow\w+|contract(?:ed|ion)|below`
const DIRECTION = new RegExp(String.raw`\b(?:(${RISE})|(${FALL}))\b(?! than \W?\d| to \W?\d)`, 'gi')
const MOVED_TO = new RegExp(String.raw`\b(?:(${RISE})|(${FALL})) to $`, 'i')
const CUES = {
  change: new RegExp(
    String.raw`\b(?:${RISE}|${FALL}|chang\w+|differ\w+|gap|improv\w+|swing|swung|mov\w+|sav\w+|minus|excluding|net of|remain\w+|other|rest|leav\w+|short\w*|cheaper|year[ -]o\w+[ -]year|yoy|that is|i\.e)\b`,
    'i',
  ),
  sum: /\b(?:total\w*|combin\w+|together|sum\w*|both|all|cumulative\w*|aggregate|overall|altogether|across|over|plus|including|between them|net \w+ change)\b/i,
  ratio:
    /\b(?:of|share|margin|rate|ratio|percentage|proportion|per|each|an?|times|accounted|represent\w+|yield|that is|i\.e)\b|\dx\b/i,
}
/** A ratio that is no percentage. */
const QUOTIENT = /\bper\b|\beach\b|times|\bratio|\dx\b|fold/i
const ARITHMETIC = new RegExp(
  String.raw`${CUES.change.source}|${CUES.sum.source}|${CUES.ratio.source}|\b(?:approximately|about|roughly|around|nearly|percent|points?|amount\w*|reach\w+|came|stood|report\w+|record\w+|calculated|value|compared|company|fiscal|years?|periods?|ended|ending|two|three|[mb]illions?|thousands?|dollars)\b`,
  'gi',
)
const LOSS = /\b(?:loss(?:es)?|lost|deficit|negative)\b/i
const PROFIT = /\b(?:profits?|profitable|income|earnings|earned|gains?|surplus)\b(?! tax)/i
const OUTFLOW =
  /\b(?:expen\w+|costs?|charges?|spen[dt]\w*|paid|pay\w+|purchas\w+|repurchas\w+|repa[iy]\w+|used|burn\w*|outflows?|tax(?:es)?|depreciation|amorti[sz]ation|dividends?|additions|impairments?|liabilit\w+|capex|acquisitions?|allowance|accumulated|treasury)\b/i

type Outcome = 'profit' | 'loss' | null

/** A claim as the check of its figures reads it. */
export interface ReadClaim extends Figures {
  /** With its row and column, where it is a table's cell. */
  words: string
  stems: Set<string>
  /** See `subjectOf`. */
  subject: string[]
  /** The years that it names. */
  periods: number[]
  isCell: boolean
}

export function readClaim(text: string, place: string | null): ReadClaim {
  const figures = figuresIn(text)
  const [scale] = declaredScales(place ?? '')
  const words = place === null ? text : `${place}: ${text}`
  // A cell's figure is in the unit of its column.
  for (const { quantity } of figures.amounts) {
    if (quantity.percent || quantity.scale > 1) continue
    if (scale)
      Object.assign(quantity, {
        scale,
        readings: [...scaled(quantity.readings, scale), ...(/\bper\b/.test(words) ? quantity.readings : [])],
      })
    else if (place?.includes('%')) quantity.percent = true
  }
  return {
    ...figures,
    words,
    stems: new Set(stemsOf(words)),
    subject: subjectOf(words),
    periods: yearsIn(words),
    isCell: place !== null,
  }
}

export function asksFor(operation: keyof typeof CUES | 'quotient', { words }: Pick<ReadClaim, 'words'>): boolean {
  return (operation === 'quotient' ? QUOTIENT : CUES[operation]).test(words)
}

/** Whether the figure says how large something is, as the two in "fell to 4% from 6%" do, and not how much it changed. */
export function isLevel({ text, start, end, isCompared }: Figure, claim: ReadClaim): boolean {
  if (isCompared || /\bto $/.test(textBefore(text, start))) return true
  const next = /^(?: \p{L}+){1,2}/u.exec(textAfter(text, end))?.[0] ?? ''
  return !asksFor('change', claim.isCell ? claim : { words: text.slice(0, end) + next })
}

/** In "$5, against $4 in 2021" and "$5, up on 2021", the year is not the first figure's. */
export function periodsOf({ ownYear, isCompared }: Figure, { periods, amounts, years }: ReadClaim): number[] {
  if (ownYear || isCompared) return ownYear ? [ownYear] : []
  const compared = [...amounts, ...years]
    .filter((other) => other.isCompared)
    .flatMap((other) => other.ownYear ?? yearsIn(other.written))
  return periods.filter((year) => !compared.includes(year))
}

/** Accounts put in brackets what is paid out, and people speak of it by its size. */
export function isOutflow({ cell, isNegative, label }: Fact): boolean {
  const mayBeInflow = PROFIT.test(label) || /\b(?:provided|benefit)/i.test(label)
  return cell !== null && isNegative && OUTFLOW.test(label) && !mayBeInflow
}

/** The stems of what a text is about, without its figures and the words that only say what is done with them. */
export function subjectOf(text: string): string[] {
  return termsOf(text.replace(ARITHMETIC, ' ').replace(/\S*\d\S*/g, ' '))
    .filter(({ word }) => !monthCalled(word))
    .map(({ stem }) => stem)
}

/** 1 for a rise and -1 for a fall, by the figure's sign or else the nearest word for one. 0 where it does not say. */
export function directionOf(figure: Figure): number {
  if (figure.isNegative) return -1
  const distanceOf = ({ index }: RegExpExecArray): number =>
    index < figure.start ? figure.start - index : 6 * (index - figure.end)
  const [nearest] = [...figure.text.matchAll(DIRECTION)].sort((a, b) => distanceOf(a) - distanceOf(b))
  return !nearest ? 0 : nearest[1] ? 1 : -1
}

/** The same for the level that something is said to have risen or fallen to. */
export function directionTo({ text, start }: Figure): number {
  const [, rise, fall] = MOVED_TO.exec(textBefore(text, start)) ?? []
  return rise ? 1 : fall ? -1 : 0
}

/**
 * How the sign that a claim gives a figure compares with a cell's. It is `opposite` only by a sign of the figure's own: a
 * minus, or the noun that it is the amount of, as in "a loss of $5". A word elsewhere in its clause only raises a doubt.
 */
export function compareSigns(figure: Figure, claim: ReadClaim, fact: Fact): 'same' | 'opposite' | 'unclear' {
  const { label, isNegative, cell } = fact
  const before =
    figure.text
      .slice(0, figure.start)
      .split(/[;:]|, (?:and|but|while|after|against)|\b(?:from|versus|compared)\b/)
      .at(-1) ?? ''
  const noun = /^ ?(?:net |operating )?\p{L}+/u.exec(figure.text.slice(figure.end))?.[0] ?? ''
  const clause = claim.isCell ? claim.words : before + noun
  const isBracketed =
    /\( ?$/.test(textBefore(figure.text, figure.start)) && textAfter(figure.text, figure.end).startsWith(')')
  if (isNegative && (figure.isNegative || isBracketed)) return 'same'
  const outcomeIn = (words: string): Outcome =>
    figure.isNegative || LOSS.test(words) ? 'loss' : PROFIT.test(words) ? 'profit' : null
  const [said, shown] = [outcomeIn(clause), outcomeOf(label, isNegative)]
  if (said && shown && !(said === 'loss' && !figure.isNegative && PROFIT.test(clause) && LOSS.test(label))) {
    const own = claim.isCell ? clause : `${/\p{L}+(?: (?:of|was|were|is))? $/u.exec(before)?.[0] ?? ''}${noun}`
    return said === shown ? 'same' : outcomeIn(own) === said ? 'opposite' : 'unclear'
  }
  const explainsSign =
    LOSS.test(`${clause} ${label}`) ||
    OUTFLOW.test(clause) ||
    isOutflow({ ...fact, label: `${cell?.section} ${label}` }) ||
    isOutflow(fact) ||
    directionOf(figure) < 0
  return isNegative === figure.isNegative || (isNegative && explainsSign) || (!isNegative && LOSS.test(label))
    ? 'same'
    : 'unclear'
}

/** What a row of results shows. Elsewhere, as among a cash flow's adjustments, a gain may well be negative. */
function outcomeOf(label: string, isNegative: boolean): Outcome {
  const bracketed = /\(([^)]*)\)/.exec(label)?.[1] ?? ''
  if (LOSS.test(label) && PROFIT.test(label)) {
    if (!LOSS.test(bracketed) && !PROFIT.test(bracketed)) return isNegative ? 'loss' : 'profit'
    return LOSS.test(bracketed) === isNegative ? 'loss' : 'profit'
  }
  if (
    !/^(?:(?:net|operating|gross|pre-?tax|total|adjusted) )*(?:profit|income|earnings|loss|result)\b(?! tax|.*non-?controlling)/i.test(
      label,
    )
  )
    return null
  return isNegative || LOSS.test(label) ? 'loss' : 'profit'
}
