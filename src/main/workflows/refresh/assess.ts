import type { ChangeKind } from '@shared/refresh/change'
import { textOf } from '@shared/report/reading'
import { retractionWord, type Block, type Sentence } from '@shared/report/schema'
import { claimsIn, type PlacedClaim } from '../../claims/draft/manuscript'
import { statedBy } from '../../claims/figures/facts'
import { isConstant, recompute } from '../../claims/figures/recompute'
import { givenBy, type Given, type Judgement } from '../../claims/verdicts'
import { retractionOf, type RetractionCheck } from '../../steps/retractions'
import type { Excerpt } from '../../text/evidence'
import { figuresIn } from '../../text/figures/in-sentence'
import { unmatchedFigures } from '../../text/figures/match'
import type { Anchor } from './anchors'
import { dependencesOf, type Dependence } from './lost-figures'

const QUALIFIED = 'The passage stands, but words around it may take it back.'

/** What has become of one claim. */
export interface Assessment extends PlacedClaim {
  kind: Exclude<ChangeKind, 'new'>
  reason: string | null
  /** It is set as its source's own words, so it follows them. */
  isQuote: boolean
  own: Anchor[]
  /** The citations that are the cause of its change. They may be other sentences', as for a derived figure. */
  causes: Anchor[]
  /** For reasoning that holds: the citations that its figures come from. */
  restsOn?: Anchor[]
  /** What it cites now. */
  cited: Excerpt[]
  /** A passage that it does not cite, and that says otherwise. */
  against?: Excerpt[]
  /** In place of its old one. */
  judgement: Judgement | null
  /** Code cannot tell what the edit of its passage means for it, so a judge has the last word. */
  isOpen: boolean
}

/** What code alone can tell of each claim. `anchors` are in the order of the citations' numbers. */
export function assessClaims(blocks: Block[], anchors: Anchor[]): Assessment[] {
  const quotes = new Set(blocks.flatMap((block) => (block.type === 'quote' ? block.sentences : [])))
  const ownOf = ({ citations }: Sentence): Anchor[] => citations.flatMap((number) => anchors[number - 1] ?? [])
  const claims = claimsIn(blocks)
  const calculations = claims.flatMap(({ sentence }) => (sentence.calculation ? [] : (sentence.calculations ?? [])))
  const given = givenBy(
    [],
    anchors.map(({ old }) => old),
    calculations,
  )

  return claims.map((claim): Assessment => {
    const { sentence, place } = claim
    const own = ownOf(sentence)
    const isQuote = quotes.has(sentence) && sentence.verdict === 'quoted'
    const cited = own.flatMap(({ now }) => now)
    const unchanged = { ...claim, isQuote, own, cited, causes: [], reason: null, judgement: null, isOpen: false }
    const touched = own.filter(isTouched)
    if (isQuote) return { ...unchanged, ...(touched.length > 0 ? ofQuote(touched) : byReach(own)) }

    const text = `${textOf(sentence)}${place === null ? '' : ` (${place.replace(/\p{Nd}/gu, '')})`}`
    const isReasoning = sentence.verdict === 'analysis' || own.length === 0
    const dependences = dependencesOf(text, text, own, isReasoning ? anchors : [])
    // A judge looks for what became of a removed sentence, before its figures are given up.
    const lost = dependences.filter(({ isLost, on }) => isLost && (isReasoning || !hasRemoval(on)))
    const causes = lost.map(({ on }) => on)
    if (lost.length > 0) return { ...unchanged, ...doubted(describeLoss(lost), causes) }
    const operands = dependencesOf(
      textOf(sentence),
      inputsOf(sentence, given),
      own,
      sentence.calculation ? [] : anchors,
    )
    const inputs = operands
      .filter(({ figure, on, isLost }) => isLost && (own.includes(on) || !isConstant(Number(figure), 'divisor')))
      .map(({ on }) => on)
    if (inputs.length > 0)
      return { ...unchanged, ...doubted('A figure that it is worked out from has changed.', inputs) }

    if (!isReasoning && touched.length > 0) return { ...unchanged, ...byReach(own), isOpen: true }
    const undone = touched.filter((anchor) => anchor.isQualified || anchor.isReversed || hasRemoval(anchor))
    // That words take a passage back is only a guess.
    const verdict = undone.some(hasRemoval) ? 'unsupported' : 'partly'
    if (undone.length > 0)
      return { ...unchanged, ...doubted('A passage that it reasons from has changed.', undone, verdict) }
    const grounds = [...own, ...dependences.map(({ on }) => on)]
    const isAllOutOfReach = anchors.length > 0 && !anchors.some(isAtHand)
    const restsOn = [...dependences, ...operands].map(({ on }) => on)
    return { ...unchanged, ...byReach(grounds.length === 0 && isAllOutOfReach ? anchors : grounds), restsOn }
  })
}

/** A chat model has read the passage with its rival figures, and every claim that cites it stands. */
export function isCleared(anchor: Anchor, judged: Assessment[]): boolean {
  const citing = judged.filter(({ own, isOpen }) => isOpen && own.includes(anchor))
  return citing.some(({ judgement }) => judgement?.judge === 'model') && citing.every(({ kind }) => kind === 'holds')
}

/** Reasoning that repeats a figure is in doubt along with it. */
export function markRestated(judged: Assessment[]): Assessment[] {
  return judged.map((one) => {
    const causes = [...new Set(one.restsOn)].filter((anchor) => anchor.rivals.length > 0 && !isCleared(anchor, judged))
    const judgement = one.kind === 'holds' && causes.length > 0 && unconfirmed(one.sentence, describeEdit(causes))
    return judgement ? { ...one, kind: 'changed', reason: judgement.reason, causes, judgement } : one
  })
}

/** A doubt of the sentence's figures that convicts none of them. Null where it has none. */
export function unconfirmed(sentence: Sentence, reason: string): Judgement | null {
  const unfound = figuresIn(textOf(sentence)).amounts.map(({ written }) => written)
  return unfound.length === 0 ? null : { verdict: 'unchecked', reason, judge: null, unfound }
}

/** A claim whose source has been retracted since is not said to hold, though every word of it stands. */
export function markRetracted(assessments: Assessment[], check: RetractionCheck): Assessment[] {
  return assessments.map((one) => {
    const causes = one.own.filter(({ old }) => !old.retracted && retractionOf(old, check))
    const [retraction] = causes.flatMap(({ old }) => retractionOf(old, check) ?? [])
    if (!retraction || (one.kind !== 'holds' && one.kind !== 'unreached')) return one
    return { ...one, kind: 'changed', reason: `Its source has been ${retractionWord(retraction)}.`, causes }
  })
}

export function isTouched({ quoted, isQualified, rivals }: Anchor): boolean {
  return isQualified || rivals.length > 0 || quoted.some(({ edit }) => edit !== 'none')
}

export function hasRemoval({ quoted }: Anchor): boolean {
  return quoted.some(({ edit }) => edit === 'removed')
}

/** Why a touched passage matters, for the reader. */
export function describeEdit(touched: Anchor[]): string {
  if (touched.some(({ old }) => old.region ?? old.query))
    return 'The source of its picture or query has changed. Ask again.'
  if (touched.every(({ now }) => now.length === 0)) return 'The passage is no longer in the source.'
  if (touched.some(hasRemoval)) return 'Part of the passage is no longer in the source.'
  if (touched.some(({ isReversed }) => isReversed)) return 'The passage has gained or lost a denial.'
  const [rival] = touched.flatMap(({ rivals }) => rivals)
  if (rival) return `The source now also gives “${rival}”, which may replace the earlier figure.`
  if (touched.some(({ quoted }) => quoted.some(({ edit }) => edit === 'words'))) return 'The passage has been reworded.'
  return (
    describeSwap(touched) ?? (touched.some(({ isQualified }) => isQualified) ? QUALIFIED : 'Its figures have changed.')
  )
}

type Outcome = Pick<Assessment, 'kind' | 'reason' | 'causes'> & Partial<Assessment>

/** Only a judge can say that new words contradict the old. */
function ofQuote(touched: Anchor[]): Outcome {
  const isReworded = touched.some(({ quoted }) => quoted.some(({ edit }) => edit === 'words'))
  return { kind: 'changed', reason: describeEdit(touched), causes: touched, isOpen: isReworded }
}

function doubted(reason: string, causes: Anchor[], verdict: 'unsupported' | 'partly' = 'unsupported'): Outcome {
  return { kind: 'changed', reason, causes: [...new Set(causes)], judgement: { verdict, reason, judge: 'code' } }
}

/** A claim that nothing has touched holds, as far as its sources could be looked at. */
function byReach(grounds: Anchor[]): Outcome {
  for (const kind of ['gone', 'unreached'] as const) {
    const causes = [...new Set(grounds.filter(({ source }) => source.state === kind))]
    const reasons = new Set(causes.map(({ source }) => `${source.name}: ${source.reason}`))
    if (causes.length > 0) return { kind, causes, reason: [...reasons].slice(0, 3).join(' ') }
  }
  return { kind: 'holds', reason: null, causes: [] }
}

function isAtHand({ source: { state } }: Anchor): boolean {
  return state !== 'gone' && state !== 'unreached'
}

function describeLoss(lost: Dependence<Anchor>[]): string {
  const figures = [...new Set(lost.map(({ figure }) => `“${figure}”`))]
  const swap = figures.length === 1 ? describeSwap(lost.map(({ on }) => on)) : null
  return swap ?? `The source no longer gives ${new Intl.ListFormat('en').format(figures)} for this.`
}

/** Null unless just one figure has given way to another. */
function describeSwap(anchors: Anchor[]): string | null {
  const edited = [...new Set(anchors)].flatMap(({ quoted }) => quoted).filter(({ was, now }) => was !== now)
  const gone = new Set(edited.flatMap(({ was, now }) => unmatchedFigures(was, [now])))
  const come = new Set(edited.flatMap(({ was, now }) => unmatchedFigures(now, [was])))
  return gone.size === 1 && come.size === 1
    ? `The source now gives “${[...come][0]}” where it gave “${[...gone][0]}”.`
    : null
}

const OPERATOR = /[-+*×·/÷^()−–]/g

/** The numbers that a sentence's figures were worked out from, set apart so that "12 / 5" is no date. */
function inputsOf({ calculation, calculations = [] }: Sentence, given: Given): string {
  if (calculation) return calculation.inputs.map(({ text }) => text).join(' ; ')
  // An older report has only the arithmetic, which may start from another result.
  const { facts } = statedBy(calculations.length > 0 ? given.excerpts : [])
  return calculations
    .map((sum) => (recompute(sum, facts, given.worked)?.expression ?? sum).replace(OPERATOR, ' ; '))
    .join(' ; ')
}
