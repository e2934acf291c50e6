import { diffArrays } from 'diff'
import type { QuotedTable } from '@shared/report/schema'
import type { StoredPassage } from '../../store/library/passages'
import { quotedTableOf, sliceOf, type SourceRange } from '../../text/evidence'
import { likenessOf, stemsOf } from '../../text/terms'

/** Aligning takes time in the square of this. Texts that differ more are compared as one stretch. */
const MOST_EDITS = 2_000
/** How alike two sentences must be to count as one that was edited: in its old place, or anywhere. */
const LEAST_LIKENESS = { inPlace: 0.45, elsewhere: 0.7 }
const NUMERAL = /\p{Nd}+(?:[.,]\p{Nd}+)*/gu

/** A sentence of a source, or a row of one of its tables. */
export interface Line extends SourceRange {
  text: string
  /** The heading above it, or its table's header row. */
  context: string | null
  table?: QuotedTable
  isRow: boolean
  /** Where its passage starts. */
  passage: number
}

export type Edit = 'none' | 'figures' | 'words' | 'removed'

/** Lines of the old text, and those that stand in their place. */
interface Gap {
  removed: Line[]
  added: Line[]
}

export function linesOf(passages: StoredPassage[]): Line[] {
  return passages.flatMap((passage) =>
    passage.sentences.map(({ start, end }) => ({
      snapshotId: passage.snapshotId,
      start,
      end,
      text: sliceOf(passage, { start, end }),
      context: passage.context,
      table: quotedTableOf(passage, { start, end }),
      isRow: passage.kind === 'table',
      passage: passage.start,
    })),
  )
}

/** Without what a new layout changes: spacing, the shape of quotation marks and dashes, and reference numbers. */
export function wordingOf(text: string): string {
  return text
    .replace(/ ?\[\d{1,3}(?:[,–-] ?\d{1,3})*\]|\u00AD/g, '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐‑–—−]/g, '-')
    .replace(/\s+/g, ' ')
    .trim()
}

export function editBetween(was: string, now: string | null): Edit {
  if (now === null) return 'removed'
  if (wordingOf(was) === wordingOf(now)) return 'none'
  return shapeOf(was) === shapeOf(now) ? 'figures' : 'words'
}

/** Two versions of a text, line by line. Order and headings decide between twins, so a sentence is never taken for its repeat. */
export class Alignment {
  /** The new lines whose wording the old text does not have in that place. */
  readonly added: Line[]
  private readonly counterparts = new Map<Line, Line | null>()
  private readonly gaps = new Map<Line, Gap>()
  private readonly stems = new Map<Line, Set<string>>()
  /** Of each new line. */
  private readonly wordings: string[]

  constructor(
    readonly before: Line[],
    readonly after: Line[],
  ) {
    const keysOf = (lines: Line[]): string[] => lines.map(({ context, text }) => wordingOf(`${context ?? ''} ${text}`))
    const parts = diffArrays(keysOf(before), keysOf(after), { maxEditLength: MOST_EDITS }) ?? [
      { removed: true, added: false, count: before.length },
      { removed: false, added: true, count: after.length },
    ]
    let [from, to] = [0, 0]
    let gap: Gap = { removed: [], added: [] }
    for (const { removed, added, count } of parts) {
      const old = added ? [] : before.slice(from, (from += count))
      const fresh = removed ? [] : after.slice(to, (to += count))
      if (removed) gap.removed = old
      else if (added) gap.added = fresh
      else gap = { removed: [], added: [] }
      if (removed || added) for (const line of [...old, ...fresh]) this.gaps.set(line, gap)
      else for (const [index, line] of old.entries()) this.counterparts.set(line, fresh[index] ?? null)
    }
    this.wordings = after.map(({ text }) => wordingOf(text))
    this.added = after.filter((line) => this.gaps.has(line))
  }

  get isSameText(): boolean {
    return this.gaps.size === 0
  }

  /** What an old line has become. Null if nothing like it is left. */
  counterpartOf(line: Line): Line | null {
    if (!this.counterparts.has(line)) this.counterparts.set(line, this.seek(line))
    return this.counterparts.get(line) ?? null
  }

  /** What was written in an old line's place, such as the two sentences that it was split into. */
  inPlaceOf(line: Line): Line[] {
    return this.gaps.get(line)?.added ?? []
  }

  /** The old line that a new one was made from, if any. */
  originOf(line: Line): Line | undefined {
    const origin = this.likestTo(line, this.gaps.get(line)?.removed ?? [], LEAST_LIKENESS.inPlace)
    return origin && this.counterpartOf(origin) === line ? origin : undefined
  }

  private seek(line: Line): Line | null {
    const gap = this.gaps.get(line)
    const { removed = [], added = [] } = gap ?? {}
    const wording = wordingOf(line.text)
    const twins = this.after.filter((_, index) => this.wordings[index] === wording)
    const moved = twins.filter((twin) => this.gaps.has(twin))
    const isInSection = ({ context }: Line): boolean => context === line.context
    // Rows of figures are all alike, so where as many replace them, each goes by its place.
    const opposite = removed.length === added.length ? added[removed.indexOf(line)] : undefined
    const inPlace = (): Line | undefined => {
      if (opposite && shapeOf(opposite.text) === shapeOf(line.text)) return opposite
      const likest = this.likestTo(line, added, LEAST_LIKENESS.inPlace)
      return likest && this.likestTo(likest, removed, 0) === line ? likest : undefined
    }
    const elsewhere = this.added.filter((other) => this.gaps.get(other) !== gap && !other.isRow)
    return (
      moved.find(isInSection) ??
      inPlace() ??
      moved[0] ??
      twins.find(isInSection) ??
      this.likestTo(line, elsewhere, LEAST_LIKENESS.elsewhere) ??
      null
    )
  }

  private likestTo(line: Line, others: Line[], least: number): Line | undefined {
    const stemsIn = (one: Line): Set<string> => {
      const stems = this.stems.get(one) ?? new Set(stemsOf(one.text))
      this.stems.set(one, stems)
      return stems
    }
    const scores = others.map((other) => likenessOf(stemsIn(line), stemsIn(other)))
    const best = scores.reduce((most, score) => Math.max(most, score), 0)
    return best >= least ? others[scores.indexOf(best)] : undefined
  }
}

function shapeOf(text: string): string {
  return wordingOf(text).replace(NUMERAL, '#')
}
