import type { Agent, Step } from '@shared/events'
import type { Branch, BranchOptions, StepHandle } from '../graphs/context'
import { minus, NO_SPEND, plus } from '../graphs/spend'
import {
  type ChatModel,
  type ChatOptions,
  type ChatOutcome,
  chatOutcomeSchema,
  type ChatRequest,
  ModelUnavailableError,
} from '../models/chat'
import { estimateInputTokens } from '../models/tokens'
import { BranchJournal, digestOf } from './journal'
import { contextTokensOf, emit, type RunScope } from './scope'
import { Throttle } from './throttle'

export function createBranch(
  scope: RunScope,
  path: string,
  { agent, allowance, isDispensable }: BranchOptions,
): Branch {
  const { model, signal } = scope
  const journal = new BranchJournal(scope, path)
  let spent = NO_SPEND

  return {
    contextTokens: contextTokensOf(scope),
    spent: () => spent,
    left: () => minus(allowance, spent),

    async ask(request, onText) {
      const entry = journal.open({ kind: 'model', request, schema: chatOutcomeSchema })
      if (!entry.recorded && model === null) return null
      // Reserved before the call, so that calls made at once cannot pass the allowance together.
      const estimate = estimateInputTokens(request)
      const afterwards = minus(allowance, plus(spent, { calls: 1, tokens: estimate }))
      if (afterwards.calls < 0 || afterwards.tokens < 0) return { ok: false, reason: 'the run’s budget was used up' }
      spent = plus(spent, { calls: 1, tokens: estimate })

      const outcome = await (entry.recorded?.result ??
        (model &&
          entry.perform(
            () => complete(model, request, { signal, onText }, isDispensable ?? false),
            (result) => (result.ok ? [{ type: 'usage', agent, usage: result.usage }] : []),
          )))
      if (outcome?.ok) spent = plus(spent, { calls: 0, tokens: (outcome.usage.inputTokens || estimate) - estimate })
      return outcome
    },

    async record(kind, request, schema, make) {
      const entry = journal.open({ kind, request, schema })
      return entry.recorded ? entry.recorded.result : entry.perform(make)
    },

    step: (name, label) => startStep(scope, { id: `${path}/${name}`, parent: null, agent }, label),
  }
}

async function complete(
  model: ChatModel,
  request: ChatRequest,
  options: ChatOptions,
  isDispensable: boolean,
): Promise<ChatOutcome> {
  try {
    return await model.complete(request, options)
  } catch (error) {
    if (isDispensable && error instanceof ModelUnavailableError && error.mayServeOthers)
      return { ok: false, reason: 'its server kept failing' }
    throw error
  }
}

function startStep(
  scope: RunScope,
  identity: { id: string; parent: string | null; agent: Agent },
  label: string,
): StepHandle {
  const { id, agent } = identity
  const progress = new Throttle()
  let isRunning = true
  const show = (state: Step['state'], shownLabel: string, detail: string | null): void => {
    const step = { ...identity, state, label: shownLabel, detail }
    isRunning = state === 'running'
    // Keyed by content: a replay is dropped, while a pass that went differently replaces the step.
    emit(scope, { key: `step ${digestOf(step)}`, event: { type: 'step', step } })
  }
  show('running', label, null)
  return {
    progress: (done, total) =>
      progress.run(() => {
        if (isRunning) scope.log.show(scope.runId, { type: 'progress', stepId: id, done, total })
      }),
    step: (name, childLabel) => startStep(scope, { id: `${id}/${name}`, parent: id, agent }, childLabel),
    done: (endLabel, detail = null) => show('done', endLabel, detail),
    failed: (endLabel, detail) => show('failed', endLabel, detail),
  }
}
