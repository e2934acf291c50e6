import type { Citation, Coverage } from '@shared/report'
import { countOf, shorten } from '@shared/words'
import type { Source } from '../../store/sources'
import type { RunContext } from '../context'
import { steeringIn } from './inbox'
import { bestDraft } from './revision'
import type { ResearchState, ResearchUpdate } from './state'
import { quotesOnlyDraft } from './writer/quotes-only'

/** The report is the best draft or, where no model wrote one, the evidence as quotes. */
export function deliver(state: ResearchState, run: RunContext): ResearchUpdate {
  const corpus = run.corpus()
  const best = bestDraft(state.drafts)
  const record = state.drafts[best]
  const written = record && run.view().drafts[best]
  const draft = written?.draft ?? quotesOnlyDraft(state, corpus, run.hasModel)
  const shortfalls = record?.shortfalls ?? []
  const sources = corpus.sources.filter(({ via }) => run.input.reach.documents || via !== 'dropped')
  const report = {
    ...draft,
    writtenBy: record?.writtenBy ?? null,
    draftNumber: written?.number ?? null,
    notes: [...state.shortfalls, ...shortfalls, ...notesOnCoverage(sources), ...notesOnLateSteering(state, run)],
    coverage: coverageOf(sources, draft.citations),
  }
  run.announce({ type: 'report', report })
  return { shortfalls }
}

function coverageOf(sources: Source[], citations: Citation[]): Coverage[] {
  const cited = new Set(citations.map(({ source }) => source))
  return sources.map(({ source, name, state, reason }) => ({
    source,
    name,
    reason,
    state: cited.has(source) ? 'cited' : state,
  }))
}

/** What the reader should know is missing, without opening the coverage. Every search turns up a dead page or so. */
function notesOnCoverage(sources: Source[]): string[] {
  const unreadable = (...vias: Source['via'][]): number =>
    sources.filter(({ via, state }) => vias.includes(via) && state === 'unreadable').length
  const isOftenDead = unreadable('web') * 4 >= sources.filter(({ via }) => via === 'web').length
  const counts = {
    file: unreadable('folder', 'dropped'),
    link: unreadable('link'),
    'web page': isOftenDead ? unreadable('web') : 0,
  }
  const parts = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? countOf(count, noun) : []))
  return parts.length === 0 ? [] : [`${parts.join(' and ')} could not be read, so the answer may be incomplete.`]
}

function notesOnLateSteering({ steering }: ResearchState, run: RunContext): string[] {
  return steeringIn(run.view())
    .slice(steering.length)
    .map((text) => `Your message “${shorten(text, 80)}” came too late for this report. Ask it as a further question.`)
}
