import { countOf, shorten } from '@shared/format/words'
import { summariseRefresh, type Refresh } from '@shared/refresh/schema'
import { isOpenDoubt, sentencesOf } from '@shared/report/reading'
import type { Draft } from '@shared/report/schema'
import type { RunContext } from '../../agent/context'
import { leftInAll, minus, plus } from '../../agent/spend'
import { finishLike } from '../../claims/finish'
import { coverageOf } from '../../graphs/coverage'
import { anchorsOf, carrySources } from '../../graphs/refresh/carry'
import { judgeOpen } from '../../graphs/refresh/judge'
import { rewriteOutdated } from '../../graphs/refresh/rewrite'
import { shortfallsOfCap } from '../../graphs/shortfalls'
import { checkRetractions, withRetractions } from '../../steps/retractions'
import type { Source } from '../../store/runs/sources'
import { quotedAdditions, withContradictions, writeAdditions } from './additions'
import type { Anchor } from './anchors'
import { assemble } from './assemble'
import { assessClaims, markRetracted } from './assess'
import { dependencesOf } from './lost-figures'
import { findNews, freshSources } from './news'
import { earlierVersionOf, type RefreshState, type RefreshUpdate } from './state'

/** Compares the report with its sources as they are now, and delivers the new version. */
export async function compare(state: RefreshState, run: RunContext): Promise<RefreshUpdate> {
  const { fates } = state
  const earlier = earlierVersionOf(run)
  carrySources(earlier, fates, run)
  const corpus = run.corpus()
  const anchors = anchorsOf(earlier, fates, run.corpus(earlier.sources), corpus)
  const allowance = leftInAll(run.limits, state)

  const checker = run.branch('checker', { agent: 'checker', allowance, isDispensable: true })
  const checking = checker.step('compare', 'Comparing each claim with its sources')
  const sourceNow = (was: string): Source[] =>
    corpus.sources.filter(({ snapshotId }) => snapshotId === (fates.find((fate) => fate.was === was)?.now ?? was))
  const judged = await judgeOpen(assessClaims(earlier.report.blocks, anchors), sourceNow, run, checker)
  checking.done(`Compared ${countOf(judged.length, 'claim')} with the sources`)

  // A Quotes only report stays one.
  const writes = earlier.writtenBy !== null
  const writer = run.branch('writer', {
    agent: 'writer',
    allowance: minus(allowance, checker.spent()),
    isDispensable: true,
  })
  const writing = writer.step('update', 'Bringing the report up to date')
  const rewritten = await rewriteOutdated(writer, writes ? judged : [], anchors, earlier.questions)
  const around = { earlier, fates, anchors, corpus }
  const news = await findNews(around, writes && run.hasModel, run, writer)
  const { written, suspicions, problem } =
    writes && news.length > 0
      ? await writeAdditions(writer, news, judged, earlier.questions)
      : quotedAdditions(news, judged)
  const cited = [...anchors.flatMap(({ now }) => now), ...(written?.flatMap((one) => one.cited) ?? news)]
  const retractions = await checkRetractions(cited, run)
  const assessments = markRetracted(await withContradictions(writer, judged, suspicions), retractions)

  const { manuscript, changes } = assemble(earlier.report, {
    anchors,
    assessments,
    rewritten,
    written: written ?? [],
    quoted: written === null ? news : [],
    date: run.input.date,
  })
  const { draft, notes } = withRetractions(finishLike(earlier.report, manuscript, corpus), retractions, run)
  const refresh: Refresh = {
    since: earlier.date,
    changes,
    untouched: countUntouched(draft),
    sources: fates.map(({ source, name, state: fate, reason }) => ({ source, name, state: fate, reason })),
    searched: freshSources(around).filter(({ snapshotId }) => !fates.some(({ now }) => now === snapshotId)).length,
  }
  writing.done(
    changes.length === 0 ? 'Found nothing to change' : 'Brought the report up to date',
    summariseRefresh(refresh),
  )

  const shortfalls = [
    ...shortfallsOfCap(run),
    ...(problem === null ? [] : [`What is new is quoted, since the model did not write it up: ${problem}.`]),
  ]
  run.announce({ type: 'refreshed', refresh })
  run.announce({
    type: 'report',
    report: {
      ...draft,
      writtenBy: rewritten.size > 0 || written?.length ? withWriter(earlier.writtenBy, run) : earlier.writtenBy,
      draftNumber: null,
      notes: [...notes, ...state.shortfalls, ...shortfalls, ...state.notes, ...notesOnHeadings(draft, anchors)],
      coverage: coverageOf(corpus.sources, draft.citations),
    },
  })
  return { shortfalls, spent: plus(checker.spent(), writer.spent()) }
}

function countUntouched({ blocks }: Draft): Refresh['untouched'] {
  const untouched = sentencesOf(blocks).filter(({ change }) => change?.kind === 'holds')
  const doubted = untouched.filter(isOpenDoubt).length
  return { sound: untouched.length - doubted, doubted }
}

function withWriter(writtenBy: string | null, run: RunContext): string | null {
  const models = run.view().usage.filter(({ agent, attempts, failures }) => agent === 'writer' && attempts > failures)
  return [...new Set([...(writtenBy?.split(' and ') ?? []), ...models.map(({ model }) => model)])].join(' and ') || null
}

/** A heading has nowhere to carry a mark. */
function notesOnHeadings({ title, blocks }: Draft, anchors: Anchor[]): string[] {
  return [title, ...blocks.flatMap((block) => (block.type === 'heading' ? block.text : []))]
    .filter((text) => dependencesOf(text, text, [], anchors).some(({ isLost }) => isLost))
    .map((text) => `The heading “${shorten(text, 80)}” has a figure that its source no longer gives.`)
}
