import type { Agent, Step } from '@shared/events'
import type { Branch, RunContext, StepHandle } from '../graphs/context'
import { Corpus } from '../library/corpus'
import type { Library } from '../library/library'
import { type ChatModel, chatOutcomeSchema } from '../models/chat'
import { write } from '../store/database'
import type { KeyedEvent } from '../store/events'
import type { RunInput } from '../store/runs'
import { saveRunSources, sourcesOfRun } from '../store/sources'
import { BranchJournal, digestOf, type JournalScope } from './journal'
import { Throttle } from './throttle'

/** Without a model, prompts are still built, to find any reply that is already recorded. */
const CONTEXT_WITHOUT_MODEL = 32_000

export interface RunScope extends JournalScope {
  input: RunInput
  library: Library
  model: ChatModel | null
}

/** Ties a graph's nodes to one run's journal, event log and sources. */
export function createRunContext(scope: RunScope): RunContext {
  const { db, log, runId, signal, model } = scope
  const drafts = new Throttle()
  return {
    input: scope.input,
    signal,
    hasModel: model !== null,
    contextTokens: model?.contextTokens ?? CONTEXT_WITHOUT_MODEL,
    library: scope.library,
    branch: (path) => createBranch(scope, path),
    corpus: () => new Corpus(db, sourcesOfRun(db, runId)),
    addSources(via, sources) {
      signal.throwIfAborted()
      write(db, () => saveRunSources(db, runId, via, sources))
    },
    showDraft: (compose) => drafts.run(() => log.show(runId, { type: 'draft', draft: compose() })),
    deliver: (report) => emit(scope, { key: `report ${digestOf(report)}`, event: { type: 'report', report } }),
  }
}

function createBranch(scope: RunScope, path: string): Branch {
  const { model, signal } = scope
  const journal = new BranchJournal(scope, path)
  return {
    async ask(request, onText) {
      const entry = journal.open({ kind: 'model', request, schema: chatOutcomeSchema })
      if (entry.recorded) return entry.recorded.result
      if (model === null) return null
      return entry.perform(
        () => model.complete(request, { signal, onText }),
        (outcome) => (outcome.ok ? [{ type: 'usage', usage: outcome.usage }] : []),
      )
    },
    async record(kind, request, schema, make) {
      const entry = journal.open({ kind, request, schema })
      return entry.recorded ? entry.recorded.result : entry.perform(make)
    },
    step: (name, agent, label) => startStep(scope, `${path}/${name}`, agent, label),
  }
}

function startStep(scope: RunScope, id: string, agent: Agent, label: string): StepHandle {
  // Keyed by content: a replay is dropped, while a pass that went differently replaces the step.
  const show = (step: Step): void => emit(scope, { key: `step ${digestOf(step)}`, event: { type: 'step', step } })
  const progress = new Throttle()
  let isRunning = true
  const end = (state: Step['state'], endLabel: string, detail: string | null): void => {
    isRunning = false
    show({ id, agent, state, label: endLabel, detail })
  }
  show({ id, agent, state: 'running', label, detail: null })
  return {
    progress: (done, total) =>
      progress.run(
        () => void (isRunning && scope.log.show(scope.runId, { type: 'progress', stepId: id, done, total })),
      ),
    done: (endLabel, detail = null) => end('done', endLabel, detail),
    failed: (endLabel, detail) => end('failed', endLabel, detail),
  }
}

function emit({ log, runId, signal }: RunScope, event: KeyedEvent): void {
  signal.throwIfAborted()
  log.commit(runId, [event])
}
