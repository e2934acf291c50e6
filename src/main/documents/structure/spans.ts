import { cleanLine } from '../clean-text'
import type { DraftBlock, Run } from '../reader'
import type { Span } from '../types'

/** Only cell separators and labels lie between two runs, so a match that is further off is some other text. */
const WIDEST_GAP = 1000

type Words = Pick<DraftBlock, 'text' | 'runs'>

/** Without a sign, 10⁶ would read as 106, and struck-out words would be quoted as what the document says. */
export function joinRuns(runs: readonly Run[]): string {
  const stretches: Run[] = []
  for (const { text, isRaised, isStruck } of runs) {
    const last = stretches.at(-1)
    if (last && !last.isRaised === !isRaised && !last.isStruck === !isStruck) last.text += text
    else if (text !== '') stretches.push({ text, isRaised, isStruck })
  }
  return stretches
    .map(({ text, isRaised, isStruck }) => {
      if (isStruck && text.trim() !== '') return `[struck out: ${text}]`
      return isRaised && /^[-−–+]?\d/.test(text) ? `^${text}` : text
    })
    .join('')
}

/** The text of a paragraph or a cell, with its runs if any of them makes a span. */
export function wordsOf(runs: Run[]): Words {
  const text = joinRuns(runs)
  if (!runs.some(makesSpan)) return { text }
  if (text.trim() !== '') return { text, runs }
  // Note marks that stand alone have no word to join, and no other place to be.
  const shown = runs.map((run) => (run.mark ? { ...run, text: `[${run.mark.label}]`, isRaised: false } : run))
  return { text: joinRuns(shown), runs: shown }
}

/** The runs of a row, from those of its cells' paragraphs. */
export function runsAcross(parts: readonly Words[]): Run[] | undefined {
  return parts.some(({ runs }) => runs)
    ? parts.flatMap(({ text, runs }) => [...(runs ?? [{ text }]), { text: ' ' }])
    : undefined
}

/** A footnote or an endnote under its mark or, with no mark, a comment. */
export function noteBlocks(blocks: readonly DraftBlock[], mark: Run['mark']): DraftBlock[] {
  if (!mark) return commentBlocks(blocks.map(({ text }) => text).join(' '))
  return blocks.map((block, index) => ({
    ...block,
    kind: block.kind === 'paragraph' ? 'note' : block.kind,
    note: mark.note,
    text: index === 0 && !block.cells ? `[${mark.label}] ${block.text}` : block.text,
  }))
}

/** A comment is a block of its own, so that it never cuts into a sentence or a cell that somebody quotes. */
export function commentBlocks(comment: string): DraftBlock[] {
  const text = `[comment: ${cleanLine(comment)}]`
  return cleanLine(comment) === '' ? [] : [{ kind: 'note', text, runs: [{ text, role: 'comment' }] }]
}

/** The spans of a block whose text starts at `offset`, in order. */
export function spansOf({ text, runs = [] }: Words, offset: number): Span[] {
  const spans: Span[] = []
  const latest = new Map<Span['kind'], Span>()
  for (const { run, start, end } of locateRuns(text, runs)) {
    for (const own of attributesOf(run)) {
      const last = latest.get(own.kind)
      const goesOn = last && own.kind !== 'note' && own.kind !== 'break' && last.target === own.target
      // A link that wraps, or changes its font, comes in several runs.
      if (goesOn && /^[ -]?$/.test(text.slice(last.end - offset, start))) last.end = offset + end
      else {
        const span = { ...own, start: offset + start, end: offset + end }
        spans.push(span)
        latest.set(own.kind, span)
      }
    }
  }
  return spans
}

function makesSpan({ isStruck, isBreak, role, link, mark }: Run): boolean {
  return Boolean(isStruck || isBreak || role || link || mark)
}

function attributesOf({ text, isStruck, isBreak, role, link, mark }: Run): Omit<Span, 'start' | 'end'>[] {
  if (mark) return [{ kind: 'note', ...mark, ...(link && { target: link }) }]
  if (isBreak) return [{ kind: 'break' }]
  const kinds = text.trim() === '' ? [] : [role, isStruck ? ('struck' as const) : undefined]
  return [
    ...kinds.flatMap((kind) => (kind ? { kind } : [])),
    ...(link && (text === '' || text.trim() !== '') ? [{ kind: 'link' as const, target: link.trim() }] : []),
  ]
}

/**
 * Since its runs were read, a block's text has been cleaned, and may have gained a list number or cell separators.
 * So each run is looked for in it, from the end, and no step in between needs to keep offsets true.
 */
function locateRuns(text: string, runs: readonly Run[]): { run: Run; start: number; end: number }[] {
  const located = runs.map((run) => ({ run, start: 0, end: 0 }))
  /** Runs without words, which belong at the end of the word before them. */
  const waiting: typeof located = []
  let cursor = text.length
  let wordFollows = false
  for (const place of located.toReversed()) {
    const words = cleanLine(place.run.text)
    const from = Math.max(0, cursor - words.length - WIDEST_GAP)
    const found = words === '' ? -1 : text.slice(from, cursor).lastIndexOf(words)
    if (found >= 0) {
      place.start = cursor = from + found
      place.end = cursor + words.length
      for (const empty of waiting.splice(0)) empty.start = empty.end = place.end
    } else if (wordFollows) place.start = place.end = cursor
    else waiting.push(place)
    if (place.run.text !== '') wordFollows = /^\S/.test(place.run.text)
  }
  return located
}
