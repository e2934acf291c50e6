import { z } from 'zod'
import { sentencesOf, textOf } from '@shared/report/reading'
import type { Branch, RunContext } from '../../agent/context'
import { excerptsOf } from '../../agent/evidence-prompt'
import { bestQuotes } from '../../extractive/best-quotes'
import { onTheSubject, searchHandleOf } from '../../extractive/judged-quotes'
import type { Corpus } from '../../library/corpus'
import type { Source } from '../../store/runs/sources'
import { overlaps, sourceRangeSchema, type Excerpt, type SourceRange } from '../../text/evidence'
import { unmatchedFigures } from '../../text/figures/match'
import { sentenceTextsOf } from '@shared/report/split-sentences'
import { asksForOverview } from '../../text/questions'
import { closestTo, coverageBy, likeness } from '../../text/terms'
import { editBetween, linesOf, wordingOf, type Line } from './align'
import { rangesOf, reversesPolarity, type Anchor } from './anchors'
import { alignmentOf } from './match-sources'
import type { EarlierVersion, SourceStatus } from './state'

/** Wide enough that what the report has already does not crowd out the rest. */
const QUOTES_SOUGHT = 20
/** How many of the report's own passages show how relevant a passage to one question can be. */
const PEERS = 3
const MOST_NEWS = 12
const SAME_TELLING = 0.8
const SAME_SUBJECT = 0.5

export interface Surroundings {
  earlier: EarlierVersion
  statuses: SourceStatus[]
  anchors: Anchor[]
  corpus: Corpus
}

/** The sources that the earlier version did not have as they are now. */
export function freshSources({ earlier, statuses, corpus }: Surroundings): Source[] {
  const known = new Set([
    ...earlier.sources.map(({ snapshotId }) => snapshotId),
    ...statuses.flatMap(({ state, now }) => (state === 'changed' ? [] : now)),
  ])
  return corpus.sources.filter(({ snapshotId }) => snapshotId !== null && !known.has(snapshotId))
}

/**
 * New text that answers the report's questions. It must stand out among all the sources, as in research, since the best
 * of a few irrelevant files is still irrelevant. Where a model will choose, `isSifted`, that best is put to it as well.
 */
export async function findNews(
  around: Surroundings,
  isSifted: boolean,
  run: RunContext,
  branch: Branch,
): Promise<Excerpt[]> {
  const { earlier, corpus } = around
  const fresh = freshSources(around)
  if (fresh.length === 0) return []
  const ranges = await branch.record('news', earlier.questions, z.array(sourceRangeSchema), async () => {
    const searchHandle = searchHandleOf(run)
    const found: SourceRange[] = []
    const cited = around.anchors.flatMap(({ now }) => now)
    for (const question of earlier.questions) {
      const peers = closestTo(question, cited, PEERS, ({ quote }) => quote)
      const scopes = isSifted || asksForOverview(question) ? [corpus, run.corpus(fresh)] : [corpus]
      for (const scope of scopes) {
        const { ranges: quotes } = await bestQuotes(scope, question, QUOTES_SOUGHT, searchHandle)
        const inFresh = quotes.filter(({ snapshotId }) => fresh.some((source) => source.snapshotId === snapshotId))
        found.push(
          ...(asksForOverview(question) ? inFresh : await onTheSubject(corpus, question, inFresh, searchHandle, peers)),
        )
      }
    }
    if (isSifted) found.push(...(await bearingOnClaims(fresh, around, run)))
    return novelParts(found, fresh, around)
  })
  return excerptsOf(ranges, corpus)
}

/** A new source may overturn a claim in words that answer none of the report's questions. */
async function bearingOnClaims(fresh: Source[], around: Surroundings, run: RunContext): Promise<SourceRange[]> {
  const { earlier, statuses } = around
  const scope = fresh.flatMap(({ snapshotId }) =>
    statuses.some(({ now }) => now === snapshotId) ? [] : (snapshotId ?? []),
  )
  const claims = sentencesOf(earlier.report.blocks).filter(({ citations }) => citations.length > 0)
  const found: SourceRange[] = []
  for (const claim of scope.length === 0 ? [] : claims.map(textOf)) {
    const [best] = await run.library.search.find(claim, scope, 1, run.signal, { reranked: 0 })
    if (best && coverageBy([best.text], claim) >= SAME_SUBJECT) found.push(best)
  }
  return found
}

function novelParts(found: SourceRange[], fresh: Source[], around: Surroundings): SourceRange[] {
  const { earlier, anchors } = around
  const cited = anchors.flatMap(({ now }) => now)
  const told = [...sentencesOf(earlier.report.blocks).map(textOf), ...cited.map(({ quote }) => quote)]
    .flatMap((text) => text.split('\n'))
    .flatMap(sentenceTextsOf)
  const texts = new Map<string, ReturnType<typeof newTextOf>>()
  const parts: SourceRange[] = []
  for (const range of found) {
    const source = fresh.find(({ snapshotId }) => snapshotId === range.snapshotId)
    if (!source || parts.length >= MOST_NEWS) continue
    const text = texts.get(range.snapshotId) ?? newTextOf(source, range.snapshotId, around)
    texts.set(range.snapshotId, text)
    const lines = text.all
      .filter((line) => overlaps(line, range) && text.isNew(line) && !cited.some((other) => overlaps(other, line)))
      .filter((line) => !told.some((other) => repeats(line.text, other)))
    told.push(...lines.map((line) => line.text))
    parts.push(...rangesOf(lines, text.all))
  }
  return parts
}

/** What the earlier version could have used and passed over is no news, in whichever file it stands now. */
function newTextOf(
  { source }: Source,
  snapshotId: string,
  { earlier, statuses, corpus }: Surroundings,
): { all: Line[]; isNew: (line: Line) => boolean } {
  const was =
    statuses.find(({ now }) => now === snapshotId)?.was ??
    earlier.sources.find((old) => old.source === source)?.snapshotId
  const alignment = was ? alignmentOf(was, snapshotId, corpus) : null
  const read = [...(alignment?.before ?? []), ...statuses.flatMap((status) => linesOf(corpus.passagesOf(status.was)))]
  const known = new Set(read.map(({ text }) => wordingOf(text)))
  const hasOtherFigures = (line: Line): boolean =>
    editBetween(line.text, alignment?.originOf(line)?.text ?? null) === 'figures'
  return {
    all: alignment?.after ?? linesOf(corpus.passagesOf(snapshotId)),
    isNew: (line) => !known.has(wordingOf(line.text)) && !hasOtherFigures(line),
  }
}

/** In nearly the same words, with no figure of its own, and no "not" of its own. */
export function repeats(text: string, told: string): boolean {
  return (
    likeness(text, told) >= SAME_TELLING && unmatchedFigures(text, [told]).length === 0 && !reversesPolarity(told, text)
  )
}
