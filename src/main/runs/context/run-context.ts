import { EMPTY_RUN, wasCapped, type RunView } from '@shared/runs/view'
import type { RunContext } from '../../agent/context'
import { Corpus } from '../../library/corpus'
import { skipped } from '../../library/files/file-problems'
import { write } from '../../store/database'
import { blobOf } from '../../store/library/snapshots'
import { findRunSource, saveRunSources, sourcesOfRun, type Source } from '../../store/runs/sources'
import { digestOf } from '../../text/json'
import { estimateOf } from '../ledger'
import { recallCited } from '../notes/recall'
import { emit, type RunScope } from '../scope'
import { Throttle } from '../throttle'
import { createBranch } from './branch'
import { showCapReached } from './steps'
import { threadMemory } from './thread-memory'

/** Ties a graph's nodes to one run's journal, event log and sources. */
export function createRunContext(scope: RunScope): RunContext {
  const { db, log, runId, signal, input, library, web } = scope
  const drafts = new Throttle()
  const making = new Map<string, Promise<Source>>()
  let view = EMPTY_RUN
  const currentView = (): RunView => (view = log.viewOf(runId, view))

  const addSources = (sources: Source[]): void => {
    signal.throwIfAborted()
    // A file may be deleted, and its copy swept away, while a large folder is being listed.
    const isGone = ({ snapshotId }: Source): boolean => snapshotId !== null && blobOf(db, snapshotId) === undefined
    const gone = skipped('It was changed or deleted just as the research began.')
    write(db, () =>
      saveRunSources(
        db,
        runId,
        sources.map((source) => (isGone(source) ? { ...source, ...gone } : source)),
      ),
    )
  }
  // A page that has been read stays as it was first read, since evidence may point into that snapshot.
  const alreadyRead = (address: string): Source | undefined => {
    const known = findRunSource(db, runId, address)
    return known?.snapshotId ? known : undefined
  }
  const addOnce = async (address: string, make: () => Promise<Source>): Promise<Source> => {
    const made = alreadyRead(address) ?? (await make())
    const source = alreadyRead(made.source) ?? made
    addSources([source])
    return source
  }

  return {
    runId,
    input,
    signal,
    library,
    web,
    toolbox: scope.toolbox,
    thread: threadMemory(scope),
    hasModel: scope.models !== null,
    limits: scope.limits,
    estimate: scope.models && estimateOf(scope.cap, input.limits, scope.models),
    prices: scope.models && {
      reader: scope.models.reader.prices[0]?.price ?? null,
      writer: scope.models.writer.prices[0]?.price ?? null,
    },
    ranShort() {
      if (scope.isHeldByCap) showCapReached(scope)
    },
    wasCapped: () => wasCapped(currentView()),
    branch: (path, options) => createBranch(scope, path, options),
    corpus: (sources) => new Corpus(db, sources ?? sourcesOfRun(db, runId)),
    addSources,
    recall: (...request) => recallCited(db, input, ...request),
    sourceAt(address, make) {
      const source = making.get(address) ?? addOnce(address, make)
      making.set(address, source)
      return source
    },
    view: currentView,
    showDraft: (compose) => drafts.run(() => log.show(runId, { type: 'draft', draft: compose() })),
    announce(event) {
      // A preview that is still waiting would cover the finished draft.
      drafts.drop()
      emit(scope, { key: `${event.type} ${digestOf(event)}`, event })
    },
  }
}
