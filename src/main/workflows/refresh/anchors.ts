import type { SourceChange } from '@shared/refresh/schema'
import { isRecast, qualifiersOf, reversesPolarity } from '../../graphs/refresh/qualifiers'
import { overlaps, rangeOf, type Excerpt, type SourceRange } from '../../text/evidence'
import { sentenceTextsOf } from '../../text/sentences'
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
    isReversed: false,
  }
}

/** Follows a passage into a changed source. `title` and `published` are that source's now. */
export function follow(
  old: Excerpt,
  alignment: Alignment,
  document: Pick<Excerpt, 'title' | 'published'>,
): Followed & { ranges: SourceRange[] } {
  const lines = alignment.before.filter((line) => overlaps(line, old))
  const pairs = lines.flatMap((was) => {
    const now = alignment.counterpartOf(was)
    return now ? { was, now } : []
  })
  const kept = pairs.map(({ now }) => now)
  const qualifiers = kept.length === 0 ? [] : qualifiersOf(kept, alignment)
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
    isReversed: pairs.some(({ was, now }) => reversesPolarity(was.text, now.text)),
    ranges: rangesOf([...kept, ...qualifiers], alignment.after),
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
  const heirs = edit === 'words' || edit === 'removed' ? alignment.inPlaceOf(line).filter(({ isRow }) => !isRow) : []
  const now = new Set([...(counterpart ? [counterpart] : []), ...heirs])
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
