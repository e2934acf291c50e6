import type { SourceChange } from '@shared/refresh/schema'
import { overlaps, rangeOf, type Excerpt, type SourceRange } from '../../text/evidence'
import { figuresIn, type Figure } from '../../text/figures/in-sentence'
import { unmatchedFigures } from '../../text/figures/match'
import { sentenceTextsOf } from '@shared/report/split-sentences'
import { coverageBy, likeness, stemsOf, termsOf } from '../../text/terms'
import { editBetween, type Alignment, type Line } from './align'
import type { Trace, TracedCitation } from './lost-figures'

/** A citation of the earlier version, followed into its source as that is now. */
export interface Anchor extends TracedCitation {
  old: Excerpt
  source: SourceChange
  /** What to cite now: the old passage itself where no newer copy was had, and nothing where it was removed. */
  now: Excerpt[]
  /** Words around it, which `now` includes, may take it back. */
  isQualified: boolean
  /** Figures that the source has gained in or about it, and that may replace its own. `now` includes them. */
  rivals: string[]
  /** It has gained or lost a "not". */
  isReversed: boolean
}

type Followed = Omit<Anchor, 'old' | 'source' | 'now'>

/** For a passage whose source has no other text now. */
export function standing({ quote, context, table, before, after, title, published }: Excerpt): Followed {
  const lines = table ? quote.split(/\n+/) : sentenceTextsOf(quote)
  const unedited = (text: string): Trace => ({ was: text, now: text, edit: 'none' })
  return {
    quoted: lines.map((text, index) =>
      unedited(inContext({ text, context, table: table && { ...table, rows: table.rows.slice(index, index + 1) } })),
    ),
    around: [before, after, title, published ?? ''].map(unedited),
    isQualified: false,
    rivals: [],
    isReversed: false,
  }
}

/** Follows a passage into a changed source. `title` and `published` are that source's now. */
export function follow(
  old: Excerpt,
  alignment: Alignment,
  document: Pick<Excerpt, 'title' | 'published'>,
): Followed & { ranges: SourceRange[] } {
  // A picture or a query has no lines to follow, and any edit may have changed it.
  if (old.region ?? old.query)
    return { ...standing(old), quoted: [{ was: old.quote, now: '', edit: 'removed' }], ranges: [] }
  const lines = alignment.before.filter((line) => overlaps(line, old))
  const pairs = lines.flatMap((was) => {
    const now = alignment.counterpartOf(was)
    return now ? { was, now } : []
  })
  const kept = pairs.map(({ now }) => now)
  const qualifiers = kept.length === 0 ? [] : qualifiersOf(kept, alignment)
  const revisions = revisionsOf(lines, kept, alignment)
  const first = alignment.before.findIndex((line) => line === lines[0])
  const neighbours = [alignment.before[first - 1], alignment.before[first + lines.length]].flatMap((line) =>
    line && (line.text === old.before || line.text === old.after) ? line : [],
  )
  const labels = (['title', 'published'] as const).map((field): Trace => {
    const [was, now] = [old[field] ?? '', document[field] ?? '']
    return { was, now, edit: editBetween(was, now) }
  })
  return {
    quoted: lines.map((line) => traceOf(line, alignment)),
    around: [...neighbours.map((line) => traceOf(line, alignment)), ...labels],
    isQualified: qualifiers.length > 0 || pairs.some(({ was, now }) => isRecast(was, now)),
    rivals: revisions.flatMap(({ figures }) => figures),
    isReversed: pairs.some(({ was, now }) => reversesPolarity(was.text, now.text)),
    ranges: rangesOf([...kept, ...qualifiers, ...revisions.map(({ line }) => line)], alignment.after),
  }
}

/** One range for each run of `lines` that follow each other in one passage. */
export function rangesOf(lines: Line[], all: Line[]): SourceRange[] {
  const chosen = new Set(lines)
  const ranges: SourceRange[] = []
  for (const [index, line] of all.entries()) {
    if (!chosen.has(line)) continue
    const [previous, last] = [all[index - 1], ranges.at(-1)]
    if (last && previous && chosen.has(previous) && previous.passage === line.passage) last.end = line.end
    else ranges.push(rangeOf(line))
  }
  return ranges
}

function traceOf(line: Line, alignment: Alignment): Trace {
  const counterpart = alignment.counterpartOf(line)
  const edit = editBetween(line.text, counterpart?.text ?? null)
  // A sentence that was rewritten may have handed a figure on to the next.
  const replacements =
    edit === 'words' || edit === 'removed' ? alignment.inPlaceOf(line).filter(({ isRow }) => !isRow) : []
  const now = new Set([...(counterpart ? [counterpart] : []), ...replacements])
  return { was: inContext(line), now: [...now].map(inContext).join('\n'), edit }
}

/** Each cell of a row goes beside its column's name, so that the name tells two equal figures apart. */
function inContext({ text, context, table }: Pick<Line, 'text' | 'context' | 'table'>): string {
  const [cells = []] = table?.rows ?? []
  if (!table || cells.length < 2 || cells.length > table.columns.length)
    return context === null ? text : `${context}\n${text}`
  const labelled = cells.map((cell, index) => `${table.columns[index]}: ${cell}`)
  return [table.caption, table.unit, ...labelled].filter(Boolean).join('; ')
}

const NEGATION =
  /\b(?:not|no|never|none|neither|nor|cannot|nicht|keine?[mnrs]?|pas|jamais|nunca|non|không)\b|n['’]t\b|[不没未]|ない/gi
const TAKES_BACK =
  /\b(?:correct(?:ion|ed)|errat(?:um|a)|corrigendum|retract\w+|withdrawn|supersede[ds]|no longer|incorrect\w*|inaccurate|untrue|false\w*|wrong\w*|myths?|mistaken?|in error|erroneous\w*|outdated|obsolete|disprove[dn]|debunked|refuted|revoked|overturned|misconceptions?|not (?:true|correct|the case)|korrektur|falsch|faux|falso)\b/gi
const REVISES = /\b(?:revised|restated)\b/i
const POINTS_AT_TEXT =
  /^\W*(?:correction|erratum|corrigendum|update|note|myth|false)\b|\b(?:this|that|these|those|it|above|below|following|previous\w*|earlier|figures?|claims?|statements?|findings?|results?)\b|:$/i
const TAKES_ALL_BACK =
  /^\W*(?:retracted|withdrawn)\b|\bthis (?:article|paper|report|study|page|document|post|guidance) (?:has been|was|is)(?: now)? (?:retracted|withdrawn|superseded)/i
/** With this much of a quote's wording, a sentence is about the same thing. */
const SAME_SUBJECT = 0.4
const SAME_CLAUSE = 0.6
const CLAUSE_END = /[,;:] /

/** Clause by clause, since a "not" in one that was only added reverses nothing. */
export function reversesPolarity(was: string, now: string): boolean {
  const clauses = now.split(CLAUSE_END)
  const isDenial = (clause: string): boolean => countMatches(NEGATION, clause) % 2 === 1
  return was.split(CLAUSE_END).some((clause) => {
    const [likest = clause] = clauses.toSorted((a, b) => likeness(clause, b) - likeness(clause, a))
    return likeness(clause, likest) >= SAME_CLAUSE && isDenial(clause) !== isDenial(likest)
  })
}

/** A heading that now takes back what is under it, or columns that are now others. */
function isRecast(was: Line, now: Line): boolean {
  const [before, after] = [was.context ?? '', now.context ?? '']
  if (was.isRow && now.isRow) return editBetween(before, after) !== 'none'
  return countMatches(TAKES_BACK, after) > countMatches(TAKES_BACK, before) || reversesPolarity(before, after)
}

/** The new words that may take back a quote which itself stands: beside it, or a correction anywhere in the source. */
function qualifiersOf(quote: Line[], alignment: Alignment): Line[] {
  const { after, added } = alignment
  const places = quote.map((line) => after.indexOf(line))
  const [preceding, following] = [places.map((place) => after[place - 1]), places.map((place) => after[place + 1])]
  const words = quote.map(({ text }) => text).join(' ')

  return added.filter((line) => {
    const { text } = line
    const isBeside = preceding.includes(line) || following.includes(line)
    const takesBack = countMatches(TAKES_BACK, text) > 0
    if (quote.includes(line) || (!isBeside && !takesBack)) return false
    const leadsIn = preceding.includes(line) && text.endsWith(':')
    const isAboutIt = coverageBy([text], words) >= SAME_SUBJECT
    const isPointed = TAKES_ALL_BACK.test(text) || isAboutIt || (isBeside && POINTS_AT_TEXT.test(text))
    if (!leadsIn && !isPointed) return false

    // What it said before it was edited, if it is not new.
    const was = alignment.originOf(line)?.text
    if (was !== undefined && editBetween(was, text) !== 'words') return false
    if (leadsIn && was !== undefined) return true
    if (following.includes(line) && was === undefined && REVISES.test(text) && !/\d/.test(text)) return true
    if (countMatches(TAKES_BACK, text) > countMatches(TAKES_BACK, was ?? '')) return true
    // A neighbour that is turned round speaks of its own fact.
    return isBeside && was === undefined && countMatches(NEGATION, text) > 0 && (leadsIn || isAboutIt)
  })
}

/**
 * New text that gives another figure of the same kind as one that still stands in the quote: in the quote itself, in the
 * next sentence, or in one that has its subject or its figure. Whether that is a revision is for a judge to say.
 */
function revisionsOf(old: Line[], quote: Line[], alignment: Alignment): { line: Line; figures: string[] }[] {
  const [was, now] = [old, quote].map((lines) => lines.map(({ text }) => text).join('\n')) as [string, string]
  const lost = unmatchedFigures(was, [now])
  const standing = figuresIn(was).amounts.filter(({ written }) => !lost.includes(written))
  if (quote.length === 0 || standing.length === 0) return []
  const subject = new Set(termsOf(was.replace(/\S*\d\S*/g, ' ')).map(({ stem }) => stem))
  const isRow = old.some((line) => line.isRow)

  return alignment.added.flatMap((line) => {
    const { text, context } = line
    if (line.isRow || !/\d/.test(text)) return []
    const previous = alignment.after[alignment.after.indexOf(line) - 1]
    const shared = subject.intersection(new Set(stemsOf(text))).size
    const restates = standing.some(
      ({ written }) => /[1-9]\D?\d/.test(written) && unmatchedFigures(written, [text]).length === 0,
    )
    const isAboutIt =
      (previous !== undefined && quote.includes(previous) && previous.context === context) ||
      shared >= Math.max(SAME_SUBJECT * subject.size, subject.size > 1 ? 2 : 1)
    if (!restates && !isAboutIt) return []
    // A sentence that was only edited speaks of its own fact, and so does a figure that took another's place.
    const origin = alignment.originOf(line)?.text
    if (origin !== undefined && (!(restates || quote.includes(line)) || unmatchedFigures(origin, [text]).length > 0))
      return []
    const gained = unmatchedFigures(text, [was, origin ?? ''])
    const figures = figuresIn(text).amounts.filter((figure) => {
      const counted = termsOf(/^ \p{L}{3,}s\b/u.exec(figure.text.slice(figure.end))?.[0] ?? '')
      const isOfOtherThings = counted.some(
        ({ stem }) => !subject.has(stem) && !stemsOf(old[0]?.context ?? '').includes(stem),
      )
      return gained.includes(figure.written) && !isOfOtherThings && standing.some((own) => isAlike(figure, own, isRow))
    })
    return figures.length === 0 ? [] : { line, figures: figures.map(({ written }) => written) }
  })
}

/** Within a factor of ten. A row leaves its scale to its table. */
function isAlike({ quantity: fresh }: Figure, { quantity: own }: Figure, isRow: boolean): boolean {
  const ratio = (fresh.readings[0]?.value ?? NaN) / (own.readings[0]?.value ?? NaN)
  const ratios = isRow ? [1, 1e3, 1e6, 1e9].map((scale) => ratio / scale) : [ratio]
  return fresh.percent === own.percent && (own.percent || ratios.some((one) => one > 0.1 && one < 10))
}

function countMatches(pattern: RegExp, text: string): number {
  return text.match(pattern)?.length ?? 0
}
