import { z } from 'zod'
import type { Assignment } from '../agent/assignment'
import type { Branch, RunContext, StepHandle } from '../agent/context'
import type { NumberedPassages } from '../agent/numbered-passages'
import type { Tool, Wording } from '../agent/tool-loop'
import type { Corpus } from '../library/corpus'
import { placeSchema, type StoredPassage } from '../store/library/passages'

/** Leaves room in a result for the words around its passages. */
export const REMARK_TOKENS = 40

/** A researcher at work. */
export interface ResearcherContext {
  assignment: Assignment
  run: RunContext
  branch: Branch
  lane: StepHandle
}

/** Where a researcher looks: the user's files, or the web. */
export interface SearchScope {
  numbered: NumberedPassages
  /** How the system prompt begins. */
  role: string
  /** `id` names its steps. */
  search(query: string, id: string): Promise<Wording>
  /** Besides search. */
  tools: Tool[]
  /** What it has to hand so far. */
  corpus(): Corpus
  /** Why no search at all could be made, if so. */
  outage(): string | null
}

/**
 * Recorded, since ranking shifts as other runs add to the index. Within one document only the passages that are
 * wanted are reranked, since a researcher looks into many.
 */
export async function retrieve(
  { run, branch }: ResearcherContext,
  corpus: Corpus,
  query: string,
  limit: number,
  document?: string,
): Promise<StoredPassage[]> {
  const scope = document === undefined ? corpus.snapshotIds : [document]
  const request = { query, limit, within: scope.length === 1 ? scope : scope.length }
  const options = document === undefined ? {} : { reranked: limit }
  const places = await branch.record('retrieval', request, z.array(placeSchema), () =>
    run.library.search.find(query, scope, limit, run.signal, options),
  )
  return places.map((place) => corpus.passageAt(place))
}
