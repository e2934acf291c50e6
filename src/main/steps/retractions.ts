import { z } from 'zod'
import { countOf, shorten } from '@shared/format/words'
import { isAddress } from '@shared/report/reading'
import { retractionSchema, retractionWord, type Citation, type Draft, type Retraction } from '@shared/report/schema'
import { fetchesLinks, reachesOut } from '@shared/runs/depth'
import type { RunContext } from '../agent/context'
import { NO_SPEND } from '../agent/spend'
import { isRated, rateFindings } from '../claims/finish'
import { timeLimit } from '../platform/time'
import type { DoiOutcome } from '../web/types'

/** For each answer. A finished report waits while Crossref answers, and not once it has fallen silent. */
const TIMEOUT_MS = 8_000

const checkSchema = z.object({
  retractions: z.record(z.string(), retractionSchema),
  /** The DOIs with an expression of concern. */
  concerns: z.array(z.string()).optional(),
  /** How many DOIs got no answer, though one was asked for. */
  unanswered: z.int(),
})
export type RetractionCheck = z.infer<typeof checkSchema>

type Cited = Pick<Citation, 'source' | 'doi'>

/** Flags the citations of retracted works. It never fails a run, and its `notes` say what the reader should know. */
export async function flagRetractions(draft: Draft, run: RunContext): Promise<{ draft: Draft; notes: string[] }> {
  return withRetractions(draft, await checkRetractions(draft.citations, run), run)
}

export async function checkRetractions(cited: Cited[], run: RunContext): Promise<RetractionCheck> {
  if (cited.every(({ doi }) => doi === null)) return { retractions: {}, unanswered: 0 }
  return run
    .branch('retractions', { agent: 'checker', allowance: NO_SPEND })
    .record('retractions', null, checkSchema, () => lookUp(cited, run))
}

export function retractionOf({ doi }: Cited, { retractions }: RetractionCheck): Retraction | undefined {
  return Object.entries(retractions).find(([retracted]) => retracted === doi?.toLowerCase())?.[1]
}

export function withRetractions(
  draft: Draft,
  check: RetractionCheck,
  run: RunContext,
): { draft: Draft; notes: string[] } {
  const { unanswered, concerns = [] } = check
  const citations = draft.citations.map((citation) => {
    const retracted = retractionOf(citation, check)
    return retracted ? { ...citation, retracted } : citation
  })
  const remarks = citations.flatMap(({ title, doi, retracted }) => {
    const opening = `“${shorten(title, 120)}” is cited here, but`
    if (retracted) return `${opening} has been ${retractionWord(retracted)}.`
    return doi && concerns.includes(doi.toLowerCase()) ? `${opening} its journal has expressed concern about it.` : []
  })
  const flagged = { ...draft, citations }
  const unknown = `Crossref gave no answer about ${countOf(unanswered, 'cited paper')}, so a retraction may have been missed.`
  return {
    draft:
      isRated(draft) && citations.some(({ retracted }) => retracted) ? rateFindings(flagged, run.corpus()) : flagged,
    notes: [...new Set(remarks), ...(unanswered > 0 ? [unknown] : [])],
  }
}

async function lookUp(citations: Cited[], run: RunContext): Promise<RetractionCheck> {
  const known = knownInThread(run)
  const retractions = new Map(citations.flatMap(({ doi }) => known.filter(([other]) => other === doi?.toLowerCase())))
  const concerns: string[] = []
  let unanswered = 0
  let isSilent = false
  for (const doi of doisThatMayLeave(citations, run)) {
    const outcome: DoiOutcome | null = isSilent ? null : await lookUpInTime(doi, run)
    isSilent = outcome === null
    if (outcome?.state === 'found' && outcome.work.hasConcern) concerns.push(doi)
    if (outcome?.state === 'found' && outcome.work.retraction) retractions.set(doi, outcome.work.retraction)
    if (outcome === null || (outcome.state === 'unasked' && outcome.hasFailed)) unanswered++
  }
  return { retractions: Object.fromEntries(retractions), concerns, unanswered }
}

function lookUpInTime(doi: string, run: RunContext): Promise<DoiOutcome | null> {
  const timeout = timeLimit(TIMEOUT_MS)
  return run.web.lookUpDoi(doi, AbortSignal.any([run.signal, timeout])).catch((error: unknown) => {
    if (!timeout.aborted) throw error
    return null
  })
}

/** A DOI says what the user is reading, so that of their own file leaves the machine only if they allowed it. */
function doisThatMayLeave(citations: Cited[], { input: { reach, task }, thread }: RunContext): Set<string> {
  if (!fetchesLinks(reach)) return new Set()
  const isShared = reachesOut(reach) && ('shareDocuments' in task ? task.shareDocuments : thread.sharesDocuments())
  return new Set(
    citations.flatMap(({ source, doi }) => (doi && (isShared || isAddress(source)) ? doi.toLowerCase() : [])),
  )
}

/** What needs no request. Later entries know more. */
function knownInThread({ thread }: RunContext): [string, Retraction][] {
  const cited = thread.latestReport()?.report?.citations ?? []
  return [
    ...thread.retractedInSearches().map((doi): [string, Retraction] => [doi, { date: null, notice: null }]),
    ...cited.flatMap(({ doi, retracted }): [string, Retraction][] =>
      doi && retracted ? [[doi.toLowerCase(), retracted]] : [],
    ),
  ]
}
