import { interleave } from '@shared/interleave'
import type { TaskResult } from '../agent/assignment'
import { inReadingOrder, renderEvidence, type EvidenceStyle } from '../agent/evidence-prompt'
import { excerptsOf } from '../graphs/excerpts'
import type { Corpus } from '../library/corpus'
import { estimateTokens } from '../models/tokens'
import { mergeEvidence, overlaps, type Evidence, type Excerpt, type SourceRange } from '../text/evidence'

/** From the fullest to the sparest. */
const STYLES: EvidenceStyle[] = [
  { notes: true, surroundings: true },
  { notes: false, surroundings: true },
  { notes: false, surroundings: false },
]

export function evidenceOf({ findings }: Pick<TaskResult, 'findings'>): Evidence[] {
  return findings.flatMap(({ note, ranges }) => ranges.map((range) => ({ ...range, topic: note })))
}

/**
 * All the evidence, in the order in which it should survive a cut: what an earlier draft cites, then each researcher's
 * best, with the latest researchers first in a revision. A visit to every document counts as a researcher for each.
 */
export function dossierOf(results: TaskResult[], cited: SourceRange[], corpus: Corpus): Excerpt[] {
  const lists = (cited.length === 0 ? results : results.toReversed()).flatMap((result) =>
    result.route === 'each-document'
      ? [...Map.groupBy(evidenceOf(result), ({ snapshotId }) => snapshotId).values()]
      : [evidenceOf(result)],
  )
  const merged = mergeEvidence(interleave(lists))
  const isCited = (evidence: Evidence): boolean => cited.some((range) => overlaps(range, evidence))
  return excerptsOf([...merged.filter(isCited), ...merged.filter((evidence) => !isCited(evidence))], corpus)
}

export interface FittedEvidence {
  /** Those that fitted, in the order shown. */
  excerpts: Excerpt[]
  text: string
}

/**
 * Gives up notes, then surrounding text, and only then the last of the evidence. Aliases count from the first excerpt
 * shown, or go by position in `among` where several prompts must agree on them.
 */
export function fitEvidence(
  wanted: Excerpt[],
  tokens: number,
  options: { among?: Excerpt[]; quotesAlone?: boolean } = {},
): FittedEvidence {
  for (let count = wanted.length; count > 0; count -= Math.ceil(count / 20)) {
    const excerpts = inReadingOrder(wanted.slice(0, count))
    for (const style of count === wanted.length && !options.quotesAlone ? STYLES : STYLES.slice(-1)) {
      const text = renderEvidence(excerpts, options.among ?? excerpts, style)
      if (estimateTokens(text) <= tokens) return { excerpts, text }
    }
  }
  return { excerpts: [], text: '' }
}
