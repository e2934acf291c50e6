import { z } from 'zod'
import { countOf, shorten } from '@shared/format/words'
import type { Finding } from '../../agent/numbered-passages'
import { bestQuotes } from '../../extractive/best-quotes'
import type { Corpus } from '../../library/corpus'
import { overlaps, sourceRangeSchema, type SourceRange } from '../../text/evidence'
import type { Post } from '../../tools/search-scope'
import { seekerOf } from '../retrieval'

const QUOTES_A_QUERY = 5

const quotesSchema = z.object({ ranges: z.array(sourceRangeSchema), isCut: z.boolean() })

/** A researcher's fallback: the best passages are the evidence. Each goes to the first query that finds it. */
export async function keywordEvidence({ assignment, run, branch, lane }: Post, corpus: Corpus): Promise<Finding[]> {
  const taken: SourceRange[] = [...assignment.seen.ranges]
  const findings: Finding[] = []
  // A model that could not choose evidence may have planned no better, so the user's own words are tried too.
  const general = [assignment.goal, run.input.question]
  const queries = new Set([...assignment.queries, ...(run.hasModel ? [run.input.question] : [])])
  for (const [index, query] of [...queries].entries()) {
    const what = `passages on “${shorten(query, 100)}”`
    const step = lane.step(`quotes/${index}`, `Looking for ${what}`)
    const { ranges: found, isCut } = await branch.record('quotes', query, quotesSchema, () =>
      bestQuotes(corpus, query, QUOTES_A_QUERY, seekerOf(run)),
    )
    const count = countOf(found.length, 'passage')
    const outcome = isCut ? `Kept the best ${count}; more matched` : `Found ${count}`
    step.done(`Looked for ${what}`, found.length === 0 ? 'Nothing relevant' : outcome)
    const fresh = found.filter((range) => !taken.some((earlier) => overlaps(earlier, range)))
    // A question whose answers all stand under another is still answered, so it keeps its best one.
    const kept = fresh.length === 0 && !general.includes(query) ? found.slice(0, 1) : fresh
    taken.push(...kept)
    findings.push(...kept.map((range) => ({ note: query, ranges: [range] })))
  }
  return findings
}
