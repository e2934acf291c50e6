import { z } from 'zod'
import { shorten } from '@shared/format/words'
import type { Branch, RunContext } from '../agent/context'
import { describeHits } from '../extractive/judged-quotes'
import type { Corpus } from '../library/corpus'
import type { Source } from '../store/runs/sources'
import { sourceRangeSchema, type SourceRange } from '../text/evidence'
import { defineAskTool, resultOf, stepOf, type AskTool } from './ask-tool'

/**
 * Looks in all that the thread holds and in its folder as it is now. Only the sources of what is found become the
 * turn's own, so a turn's storage does not grow with the library or the thread.
 */
export function lookUp(
  run: RunContext,
  branch: Branch,
  request: { kind: string; query: string },
  find: (corpus: Corpus) => Promise<SourceRange[]>,
): Promise<SourceRange[]> {
  return branch.record(request.kind, request.query, z.array(sourceRangeSchema), async () => {
    const corpus = run.corpus(await sourcesAtHand(run))
    const found = await find(corpus)
    const ids = new Set(found.map(({ snapshotId }) => snapshotId))
    run.addSources(corpus.sources.filter(({ snapshotId }) => snapshotId !== null && ids.has(snapshotId)))
    return found
  })
}

export function searchFor(run: RunContext, query: string, limit: number): (corpus: Corpus) => Promise<SourceRange[]> {
  return (corpus) => run.library.search.find(query, corpus.snapshotIds, limit, run.signal)
}

async function sourcesAtHand(run: RunContext): Promise<Source[]> {
  const { folder, picked, reach } = run.input
  const inFolder = folder !== null && reach.documents ? await run.library.indexedIn(folder, picked) : []
  // Later ones win: a source that the turn has shown stays as it was shown.
  const all = [...(await run.library.renewed(run.thread.fetched(), run)), ...inFolder, ...run.corpus().sources]
  const allowed = all.filter(({ via, snapshotId }) => snapshotId !== null && (reach.documents || via !== 'dropped'))
  return [...new Map(allowed.map((source) => [source.source, source])).values()]
}

const PASSAGES_A_SEARCH = 10
export const querySchema = z.object({ query: z.string().trim().min(1).max(400) })

export const searchSources: AskTool = defineAskTool({
  name: 'search_sources',
  description: 'Searches the user’s files, and the pages already read in this thread.',
  schema: querySchema,
  async run({ query }, use) {
    const { run, branch } = use
    const step = stepOf(use, `Searching the sources for “${shorten(query, 100)}”`)
    const found = await lookUp(run, branch, { kind: 'retrieval', query }, searchFor(run, query, PASSAGES_A_SEARCH))
    step.done(`Searched the sources for “${shorten(query, 100)}”`, describeHits(found))
    return resultOf(found)
  },
})
