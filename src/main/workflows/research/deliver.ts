import { basename } from 'node:path'
import type { Seo } from '@shared/article/kind'
import { countOf, shorten } from '@shared/format/words'
import type { Draft } from '@shared/report/schema'
import { describeChoices, sectionsOf } from '@shared/research/shape'
import { givenSources, type RunContext } from '../../agent/context'
import { shortfallsOfCap, steeringIn } from '../../agent/graph'
import { capOf, leftInAll, minus, times } from '../../agent/spend'
import { quotesOnlyDraft } from '../../extractive/quotes-only'
import type { Corpus } from '../../library/corpus'
import { EMPTY_IN_ZOTERO, FORGOTTEN, isUnread, reasonToIgnore } from '../../library/files/file-problems'
import { coverageOf, notesOnIndexing, notesOnUnneeded } from '../../steps/given-sources'
import { flagRetractions } from '../../steps/retractions'
import { outlineDraft, summaryByOutline } from '../../steps/whole-documents'
import type { Source } from '../../store/runs/sources'
import { RESEARCH_SHARE } from './budget'
import { bestDraft } from './critic'
import { earlierOf } from './request'
import { outlineSource } from './shape/request'
import type { ResearchState, ResearchUpdate } from './state'

/** The report is the best draft or, where no model wrote one, the evidence as quotes. */
export function deliver(state: ResearchState, run: RunContext): Promise<ResearchUpdate> {
  return deliverDraft(state, run, bestDraft(state.drafts))
}

/** `index` counts among the run's drafts. */
export async function deliverDraft(
  state: ResearchState,
  run: RunContext,
  index: number,
  seo?: Seo,
): Promise<ResearchUpdate> {
  const corpus = run.corpus()
  const record = state.drafts[index]
  const written = record && run.view().drafts[index]
  const { draft, notes } = await flagRetractions(written?.draft ?? draftInQuotes(state, run), run)
  const shortfalls = [...notesOnIndexing(corpus.sources), ...shortfallsOfCap(run), ...(record?.shortfalls ?? [])]
  const sources = corpus.sources.filter(({ via }) => run.input.reach.documents || via !== 'dropped')
  const report = {
    ...draft,
    seo,
    writtenBy: record?.writtenBy ?? null,
    draftNumber: written?.number ?? null,
    notes: [
      ...notes,
      ...state.shortfalls,
      ...shortfalls,
      ...state.notes,
      ...notesOnShape(state, run),
      ...notesOnCoverage(sources, corpus),
      ...notesOnUnneeded(sources),
      ...(earlierOf(run) && state.rounds === 0 ? [] : notesOnUnusedRoutes(state, run)),
      ...notesOnLateSteering(record?.messagesSeen ?? state.steering.length, run),
    ],
    coverage: coverageOf(
      sources,
      draft.citations,
      state.results.flatMap(({ extents = [] }) => extents),
    ),
  }
  run.announce({ type: 'report', report })
  return { shortfalls }
}

function draftInQuotes(state: ResearchState, run: RunContext): Draft {
  const summary = summaryByOutline(state.brief.goal, run.corpus(givenSources(run)))
  const draft = quotesOnlyDraft(state, run.corpus(), run.hasModel)
  return summary.length > 0 &&
    state.brief.questions.length + state.steering.length + sectionsOf(state.brief.shape).length === 0
    ? outlineDraft(draft.title, summary, run.corpus())
    : draft
}

/** What the reader should know is missing, without opening the coverage. Every search turns up a dead page or so. */
function notesOnCoverage(sources: Source[], corpus: Corpus): string[] {
  const missed = sources.filter(
    (source) =>
      source.state !== 'read' &&
      !isUnread(source) &&
      source.reason !== FORGOTTEN &&
      source.reason !== EMPTY_IN_ZOTERO &&
      !corpus.isRepeat(source) &&
      !reasonToIgnore(basename(source.source)),
  )
  const missedVia = (...vias: Source['via'][]): number => missed.filter(({ via }) => vias.includes(via)).length
  const isOftenDead = missedVia('web') * 4 >= sources.filter(({ via }) => via === 'web').length
  const counts = {
    file: missedVia('folder', 'dropped'),
    link: missedVia('link'),
    'web page': isOftenDead ? missedVia('web') : 0,
  }
  const parts = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? countOf(count, noun) : []))
  return parts.length === 0 ? [] : [`${parts.join(' and ')} could not be read, so the answer may be incomplete.`]
}

function notesOnUnusedRoutes({ results }: ResearchState, run: RunContext): string[] {
  const names = { web: 'The web was', scholarly: 'Scholarly indexes were' }
  return (['web', 'scholarly'] as const)
    .filter((route) => run.input.reach[route] && !results.some((result) => result.route === route))
    .map((route) => `${names[route]} not searched.`)
}

function notesOnShape({ brief }: ResearchState, run: RunContext): string[] {
  const source = outlineSource(brief, run)
  return [
    source !== undefined && `${basename(source)} gave the outline, and was not used as a source.`,
    !run.hasModel &&
      describeChoices(brief.shape) !== '' &&
      'Length, audience and language take a model, so they were not applied.',
  ].filter((note) => note !== false)
}

function notesOnLateSteering(messagesSeen: number, run: RunContext): string[] {
  return steeringIn(run.view())
    .slice(messagesSeen)
    .map((text) => `Your message “${shorten(text, 80)}” came too late for this report. Ask it as a further question.`)
}

/**
 * For a run that is about to deliver: the update that sends it back to work, if the user has said something that its
 * latest draft has not seen. Each message does so once. Null means deliver.
 */
export function takeLateMessages(
  state: ResearchState,
  run: RunContext,
): Pick<ResearchState, 'steering' | 'lateMessagesTaken' | 'spent'> | null {
  const view = run.view()
  const steering = steeringIn(view)
  const seen = Math.max(state.drafts.at(-1)?.messagesSeen ?? state.steering.length, state.lateMessagesTaken)
  if (view.report !== null || steering.length <= seen) return null
  // The user has asked for more, so the depth's share for writing is made whole again. The cap holds regardless.
  const spare = minus(leftInAll(run.limits, state), times(capOf(run.limits), 1 - RESEARCH_SHARE))
  const spent = { calls: Math.min(0, spare.calls), tokens: Math.min(0, spare.tokens) }
  return { steering, lateMessagesTaken: steering.length, spent }
}
