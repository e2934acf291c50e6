import { monthCalled } from '../../text/figures/dates'
import { declaredScales, scaled, textAfter, textBefore } from '../../text/figures/figure'
import { figuresIn, yearsIn, type Figure, type Figures } from '../../text/figures/in-sentence'
import { stemsOf, termsOf } from '../../text/terms'
import type { Fact } from './facts'

// These words choose which arithmetic to try and which matches to doubt. Without them a figure goes to the judge.
const RISE = String.raw`r[io]s(?:e[ns]?|ing)|increas\w+|gr[eo]w\w*|up|higher|more|gain(?:ed)|climb\w+|jump\w+|surg\w+|expand\w+|above|exceed\w+`
const FALL = String.raw`f[ae]ll\w*|decreas\w+|declin\w+|drop\w*|down|lower|less|fewer|shr[aiu]nk\w*|reduc\w+|cut|slid|slump\w+|contract(?:ed|ion)|below`
const DIRECTION = new RegExp(String.raw`\b(?:(${RISE})|(${FALL}))\b(?! than \W?\d| to \W?\d)`, 'gi')
const CUES = {
  change: new RegExp(
    String.raw`\b(?:${RISE}|${FALL}|chang\w+|differ\w+|gap|improv\w+|widen\w+|narrow\w+|swing|swung|mov\w+|sav\w+|minus|excluding|net of|remain\w+|other|rest|leav\w+|short\w*|cheaper|year[ -]o\w+[ -]year|yoy|that is|i\.e)\b`,
    'i',
  ),
  sum: /\b(?:total\w*|combin\w+|together|sum\w*|both|all|cumulative\w*|aggregate|overall|altogether|across|over|plus|including|between them|net \w+ change)\b/i,
  ratio:
    /\b(?:of|share|margin|rate|ratio|percentage|proportion|per|each|an?|times|accounted|represent\w+|yield|that is|i\.e)\b|\dx\b/i,
}
const ARITHMETIC = new RegExp(
  String.raw`${CUES.change.source}|${CUES.sum.source}|${CUES.ratio.source}|\b(?:approximately|about|roughly|around|nearly|percent|points?|amount\w*|reach\w+|came|stood|report\w+|record\w+|calculated|value|compared|company|fiscal|years?|periods?|ended|ending|two|three|[mb]illions?|thousands?|dollars)\b`,
  'gi',
)
const LOSS = /\b(?:loss(?:es)?|lost|deficit|negative)\b/i
const PROFIT = /\b(?:profits?|profitable|income|earnings|earned|gains?|surplus)\b(?! tax)/i
const OUTFLOW =
  /\b(?:expen\w+|costs?|charges?|spen[dt]\w*|paid|pay\w+|purchas\w+|repurchas\w+|repa[iy]\w+|used|outflows?|tax(?:es)?|depreciation|amorti[sz]ation|dividends?|impairments?|liabilit\w+|capex|acquisitions?|allowance|accumulated|treasury)\b/i

/** A claim as the check of its figures reads it. */
export interface ReadClaim extends Figures {
  /** With its row and column, where it is a table's cell. */
  words: string
  stems: Set<string>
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
  return { ...figures, words, stems: new Set(stemsOf(words)), periods: yearsIn(words), isCell: place !== null }
}

export function asksFor(operation: keyof typeof CUES, { words }: ReadClaim): boolean {
  return CUES[operation].test(words)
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

/** How the sign that a claim gives a figure compares with a cell's. */
export function compareSigns(
  figure: Figure,
  claim: ReadClaim,
  { label, isNegative, cell }: Fact,
): 'same' | 'opposite' | 'unclear' {
  const clause = claim.isCell
    ? claim.words
    : (figure.text
        .slice(0, figure.start)
        .split(/[;:]|, (?:and|but|while|after|against)|\b(?:from|versus|compared)\b/)
        .at(-1) ?? '') + (/^ ?(?:net |operating )?\p{L}+/u.exec(figure.text.slice(figure.end))?.[0] ?? '')
  const isBracketed =
    /\( ?$/.test(textBefore(figure.text, figure.start)) && textAfter(figure.text, figure.end).startsWith(')')
  if (isNegative && (figure.isNegative || isBracketed)) return 'same'
  const said = figure.isNegative || LOSS.test(clause) ? 'loss' : PROFIT.test(clause) ? 'profit' : null
  const shown = outcomeOf(label, isNegative)
  if (said && shown && !(said === 'loss' && !figure.isNegative && PROFIT.test(clause) && LOSS.test(label)))
    return said === shown ? 'same' : 'opposite'
  const explainsSign =
    LOSS.test(`${clause} ${label}`) || OUTFLOW.test(`${clause} ${label} ${cell?.section}`) || directionOf(figure) < 0
  return isNegative === figure.isNegative || (isNegative && explainsSign) || (!isNegative && LOSS.test(label))
    ? 'same'
    : 'unclear'
}

/** What a row of results shows. Elsewhere, as among a cash flow's adjustments, a gain may well be negative. */
function outcomeOf(label: string, isNegative: boolean): 'profit' | 'loss' | null {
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
