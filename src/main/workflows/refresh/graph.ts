import { END, START, StateGraph, type BaseCheckpointSaver } from '@langchain/langgraph'
import { UserError } from '@shared/errors'
import { summariseRefresh } from '@shared/refresh/schema'
import type { RunKind } from '@shared/runs/tasks'
import { isFinished } from '@shared/runs/view'
import { NO_CONTEXT, withRun, type GraphDefinition, type RunnableGraph } from '../../agent/graph'
import { basisInReport, type Earlier, type Start } from '../../agent/start'
import { FORGOTTEN } from '../../library/files/file-problems'
import { isWithin } from '../../platform/paths'
import { compare } from './compare'
import { matchSources } from './match-sources'
import { reread, searchAgain } from './reread'
import { RefreshAnnotation } from './state'

const INSTEAD: Partial<Record<RunKind, string>> = {
  table:
    'This thread has a table, and no report to refresh. Update the table instead: it fills the cells of new and changed files.',
  audit: 'This thread has an audit, and no report of Footnote’s to refresh. Audit the file again instead.',
  article: 'This thread has an article, and only a research report can be refreshed. Research its topic first.',
}

/** A refresh takes over no snapshot: it reads everything anew. */
function start(usual: Start, earlier: Earlier): Start {
  if (!earlier.latestReport()) {
    const other = earlier.runs.findLast(({ graph, status }) => isFinished(status) && INSTEAD[graph])
    throw new UserError(
      (other && INSTEAD[other.graph]) ??
        'This thread has no finished report to refresh. Research a question, or resume one, first.',
    )
  }
  const files = [...new Set([...droppedIn(earlier), ...usual.added])]
  return { ...usual, files, inherited: [], basis: basisInReport(earlier, usual.reach, () => false) }
}

/** But for any that the user has had forgotten, and for texts that were only there to be audited. */
function droppedIn({ runs, sourcesOf }: Earlier): string[] {
  const saved = runs.flatMap((run) => sourcesOf(run).filter(({ via }) => via === 'dropped'))
  const latest = [...new Map(saved.map((source) => [source.source, source])).values()]
  return runs
    .flatMap(({ input: { files, task } }) => files.filter((path) => task.kind !== 'audit' || path !== task.file))
    .flatMap((path) => {
      const under = latest.filter(({ source }) => isWithin(source, path))
      const wanted = under.filter(({ reason }) => reason !== FORGOTTEN)
      return wanted.length === under.length ? path : wanted.map(({ source }) => source)
    })
}

export const graph: GraphDefinition<'refresh'> = {
  version: 2,
  build,
  start,
  explainEnd: ({ refresh }) => (refresh ? [summariseRefresh(refresh)] : []),
}

function build(checkpointer?: BaseCheckpointSaver): RunnableGraph {
  return new StateGraph(RefreshAnnotation, NO_CONTEXT)
    .addNode('reread', withRun(reread))
    .addNode('searchAgain', withRun(searchAgain))
    .addNode('matchSources', withRun(matchSources))
    .addNode('compare', withRun(compare))

    .addEdge(START, 'reread')
    .addEdge('reread', 'searchAgain')
    .addEdge('searchAgain', 'matchSources')
    .addEdge('matchSources', 'compare')
    .addEdge('compare', END)
    .compile({ checkpointer })
}
