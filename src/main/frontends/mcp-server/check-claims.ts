import { z } from 'zod'
import { countOf, listOfPages, shorten } from '@shared/format/words'
import { isDoubt } from '@shared/report/reading'
import { keepFailure, ToolFailure } from '../../agent/tool'
import { groundClaims, type SourcedClaim } from '../../claims/ground'
import type { Corpus } from '../../library/corpus'
import { findIn } from '../../library/search/find'
import type { Reading } from '../../runs/restricted/session'
import { overlaps, rangeOf, type Excerpt, type SourceRange } from '../../text/evidence'
import { bare } from '../../text/folding'
import type { ToolContext } from '../../tools/context'
import { documentNamed, documentNameSchema } from '../../tools/document-names'
import { claimOf, type Claim } from './outcome'
import { nameFor } from './paths'
import { contextFor } from './reading'

/** For a claim that cites nothing. */
const PASSAGES_SEARCHED = 8

const citedSchema = z.object({
  document: documentNameSchema.describe('Its path, file name or title.'),
  page: z.int().min(1).nullish(),
  quote: z.string().trim().max(4_000).nullish().describe('The source’s own words. Mark what you leave out with "…".'),
})

export const claimsSchema = z
  .array(
    z.object({
      text: z.string().trim().min(1).max(2_000).describe('One sentence that stands alone, without citation marks.'),
      citations: z.array(citedSchema).max(8).optional().describe('With none, all the documents are searched.'),
    }),
  )
  .min(1)
  .max(50)

/** What became of one citation. */
interface Place {
  snapshotId?: string
  /** Empty for the whole document. */
  within: SourceRange[]
  /** `invented` is certain, `misplaced` leaves the evidence standing, and `unread` says nothing against the claim. */
  fault?: { kind: 'invented' | 'misplaced' | 'unread'; reason: string }
}

export interface Checked {
  claims: Claim[]
  notes: string[]
  evidence: Excerpt[]
}

export async function checkClaims(reading: Reading, given: z.infer<typeof claimsSchema>): Promise<Checked> {
  const { run, branch } = reading
  const context = contextFor(reading)
  const { corpus } = context.documents
  const located: (SourcedClaim & { places: Place[] })[] = []
  for (const { text, citations = [] } of given) {
    const places =
      citations.length > 0
        ? await Promise.all(citations.map((cited) => locate(cited, context)))
        : await searchFor(text, context)
    const ids = new Set(places.flatMap(({ snapshotId }) => snapshotId ?? []))
    const whole = new Set(places.flatMap(({ snapshotId, within }) => (within.length === 0 ? snapshotId : [])))
    const sources = corpus.sources.filter(({ snapshotId }) => snapshotId !== null && ids.has(snapshotId))
    const within = places.flatMap((place) => (whole.has(place.snapshotId) ? [] : place.within))
    located.push({ text, places, sources, within })
  }

  const grounded = await groundClaims(run, branch, located)
  const claims = grounded.map(({ excerpts, ...judgement }, index): Claim => {
    const { text = '', places = [] } = located[index] ?? {}
    const faults = places.flatMap(({ fault }) => fault ?? [])
    const has = (wanted: string): boolean => faults.some(({ kind }) => kind === wanted)
    const remarks = faults.map(({ reason }) => reason).join(' ')
    const unjudged = { judge: null, verdict: 'unchecked' } as const
    if (has('invented')) return claimOf(text, { verdict: 'unsupported', judge: 'code', reason: remarks }, excerpts)
    if (places.length === 0)
      return { ...claimOf(text, { ...unjudged, reason: 'No passage has its words.' }, []), isDoubt: true }
    // What was not read may say just this.
    const ruling = has('unread') && isDoubt(judgement) ? { ...unjudged, reason: null } : judgement
    const claim = claimOf(text, { ...ruling, reason: [ruling.reason, remarks].filter(Boolean).join(' ') }, excerpts)
    return { ...claim, isDoubt: claim.isDoubt || faults.length > 0 }
  })

  const open = grounded.filter(({ judge, excerpts }) => judge === null && excerpts.length > 0).length
  const why = run.wasCapped()
    ? 'The server’s --max-cost has been reached.'
    : run.hasModel
      ? 'The model gave no verdict that held.'
      : 'For the rest, Footnote needs a model, or its checking model, from its Settings.'
  const notes = open > 0 ? [`${countOf(open, 'claim')} had only the figures and quotations checked. ${why}`] : []
  return { claims, notes: [...reading.notes, ...notes], evidence: grounded.flatMap(({ excerpts }) => excerpts) }
}

async function searchFor(text: string, { documents }: ToolContext): Promise<Place[]> {
  const { items: passages } = await documents.search(text, PASSAGES_SEARCHED, undefined, 0)
  return passages.map((passage) => ({ snapshotId: passage.snapshotId, within: [rangeOf(passage)] }))
}

async function locate(cited: z.infer<typeof citedSchema>, context: ToolContext): Promise<Place> {
  const { corpus } = context.documents
  const document = await Promise.try(() =>
    documentNamed(context, nameFor(cited.document, context.run, corpus), 'cited'),
  ).catch(keepFailure)
  if (document instanceof ToolFailure)
    return { within: [], fault: { kind: 'unread', reason: `${document.wording.label}. ${document.message}` } }
  const { snapshotId, name } = document
  const absent = (reason: string): Place['fault'] => {
    const missing = corpus.missingFrom(snapshotId)
    return missing ? { kind: 'unread', reason: `${reason} ${shorten(missing, 200)}` } : { kind: 'invented', reason }
  }

  const passages = corpus.passagesOf(snapshotId)
  const { text, pages } = corpus.snapshotOf(snapshotId)
  const page = pages.length > 0 ? cited.page : null
  const range = pages.find((one) => one.page === page)
  const onPage = passages.filter(
    (passage) => passage.page === page || (range && overlaps({ ...range, snapshotId }, passage)),
  )
  const place = { snapshotId, within: page ? onPage.map(rangeOf) : [] }

  const parts = (cited.quote ?? '').split(/…|\.{3}/).filter((part) => bare(part) !== '')
  const hits = parts.map((part) => findIn(corpus, part.trim(), [snapshotId], 200).hits)
  // Other punctuation, as between a table's cells, is no misquotation.
  const changed = parts.find((part, index) => hits[index]?.length === 0 && !bare(text).includes(bare(part)))
  if (changed !== undefined)
    return { ...place, fault: absent(`“${shorten(changed.trim(), 120)}” does not stand in ${name}.`) }

  const isThere = (hit: SourceRange): boolean => onPage.some((passage) => overlaps(passage, hit))
  const chosen = hits.flatMap((all) => (page && all.some(isThere) ? all.filter(isThere) : all).slice(0, 5))
  const within = hits.every((all) => all.length > 0) ? sentencesTouching(chosen, corpus, snapshotId) : []
  if (within.length === 0) {
    if (!page || onPage.length > 0) return place
    if (range) return { within: [], fault: { kind: 'unread', reason: `No text was read on p. ${page} of ${name}.` } }
    return { within: [], fault: absent(`${name} has no p. ${page}: it has ${countOf(pages.length, 'page')}.`) }
  }
  if (!page || chosen.some((hit) => hit.page === page || isThere(hit))) return { snapshotId, within }
  const reason = `The quote is on ${listOfPages(chosen.flatMap((hit) => hit.page ?? []))} of ${name}, not p. ${page}.`
  return { snapshotId, within, fault: { kind: 'misplaced', reason } }
}

function sentencesTouching(ranges: SourceRange[], corpus: Corpus, snapshotId: string): SourceRange[] {
  return corpus
    .passagesOf(snapshotId)
    .flatMap(({ sentences }) => sentences.map(({ start, end }) => ({ snapshotId, start, end })))
    .filter((sentence) => ranges.some((range) => overlaps(range, sentence)))
}
