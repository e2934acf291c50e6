import { z } from 'zod'
import type { Brief } from '@shared/prompts'
import { countOf, shorten } from '@shared/words'
import { type Evidence, overlaps, sourceRangeSchema } from '../../../evidence/evidence'
import { bestQuotes, openingQuotes } from '../../../library/best-quotes'
import type { Corpus } from '../../../library/corpus'
import { asksForOverview } from '../../../library/terms'
import type { Branch } from '../../context'
import { topicsOf } from '../request'

const QUOTES_A_TOPIC = 5

/** The analyst's fallback: the best passages are the evidence. Each goes to the first topic that finds it. */
export async function keywordEvidence(brief: Brief, corpus: Corpus, branch: Branch): Promise<Evidence[]> {
  const evidence: Evidence[] = []
  for (const [index, topic] of topicsOf(brief).entries()) {
    const isOverview = asksForOverview(topic)
    const what = isOverview ? 'how each document begins' : `passages on “${shorten(topic, 100)}”`
    const step = branch.step(`quotes/${index}`, 'analyst', `Looking for ${what}`)
    const found = await branch.record('quotes', topic, z.array(sourceRangeSchema), () =>
      isOverview ? openingQuotes(corpus) : bestQuotes(corpus, topic, QUOTES_A_TOPIC),
    )
    step.done(
      `Looked for ${what}`,
      found.length === 0 ? 'Nothing relevant' : `Found ${countOf(found.length, 'passage')}`,
    )
    const fresh = found.filter((range) => !evidence.some((earlier) => overlaps(earlier, range)))
    // A question whose answers all stand under another is still answered, so it keeps its best one.
    const kept = fresh.length === 0 && topic !== brief.goal ? found.slice(0, 1) : fresh
    evidence.push(...kept.map((range) => ({ ...range, topic })))
  }
  return evidence
}
