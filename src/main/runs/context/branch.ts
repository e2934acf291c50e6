import { z } from 'zod'
import { upperFirst } from '@shared/format/words'
import { CAP_REACHED } from '@shared/runs/cap'
import type { Agent, Silence } from '@shared/runs/events'
import { CapReachedError, type Branch, type BranchOptions, type StepHandle } from '../../agent/context'
import { minus, NO_SPEND, plus } from '../../agent/spend'
import {
  chatOutcomeSchema,
  ModelUnavailableError,
  type ChatModel,
  type ChatOutcome,
  type ChatRequest,
  type Meter,
  type Picture,
} from '../../models/chat'
import { entailmentSchema } from '../../models/encoders/types'
import { estimateInputTokens } from '../../models/tokens'
import { digestOf } from '../../text/json'
import { refuseForgotten } from '../find'
import { BranchJournal, type CommittedWith, type JournalEntry } from '../journal'
import type { RunScope } from '../scope'
import { showCapReached, showFailure, showNotice, startStep } from './steps'

/** Without a model, prompts are still built, to find any reply that is already recorded. */
const CONTEXT_WITHOUT_MODEL = 32_000

export function createBranch(scope: RunScope, path: string, options: BranchOptions): Branch {
  const { agent, allowance } = options
  const model = agent === 'web' || agent === 'analyst' ? scope.models?.reader : scope.models?.writer
  const journal = new BranchJournal(scope, path)
  let spent = NO_SPEND
  let contextTokens: number | undefined
  let latestStep: { id: string; agent: Agent } | null = null
  // The step is keyed by its reason, so that a resumed run does not show it twice.
  const showFallback = (reason: string): void =>
    showFailure(
      scope,
      latestStep,
      `${path}/fallback/${digestOf(reason)}`,
      'Went on without the model’s reply',
      upperFirst(reason),
    )
  const onRetry = (label: string, detail: string): void =>
    showFailure(scope, latestStep, `${path}/retry/${crypto.randomUUID()}`, label, upperFirst(detail))

  return {
    // Journalled, since it shapes every prompt and can shrink when a server takes less or the model is changed.
    get contextTokens() {
      return (contextTokens ??= journal.fix('context', z.int(), model?.contextTokens ?? CONTEXT_WITHOUT_MODEL))
    },
    spent: () => spent,
    left: () => minus(allowance, spent),

    async ask(request, onText) {
      const entry = journal.open({ kind: 'model', request, schema: chatOutcomeSchema })
      const { recorded } = entry
      const answer = recorded
        ? () => recorded.result
        : model && (() => callModel(scope, entry, { ...options, model, request, onText, onRetry }))
      if (!answer) return null
      // Set aside before the call, so that calls made at once cannot pass the allowance together.
      const estimate = estimateInputTokens(request)
      const afterwards = plus(spent, { calls: 1, tokens: estimate })
      if (afterwards.calls > allowance.calls || afterwards.tokens > allowance.tokens) {
        if (scope.isHeldByCap) showCapReached(scope)
        return { ok: false, reason: 'the run’s budget was used up' }
      }
      spent = afterwards

      const outcome = await answer()
      if (outcome.ok) spent = plus(spent, { calls: 0, tokens: (outcome.usage.inputTokens || estimate) - estimate })
      else if (outcome.reason !== CAP_REACHED) showFallback(outcome.reason)
      return outcome
    },

    showFallback,

    async entail(inferences) {
      const entry = journal.open({ kind: 'entail', request: inferences, schema: z.array(entailmentSchema) })
      if (entry.recorded) return entry.recorded.result
      await prepareChecker(scope)
      const entailments = await scope.checker.entail(inferences, scope.signal)
      // A missing model is not journalled, so that a resumed run can use one that was downloaded since.
      return entailments && entry.perform(() => entailments)
    },

    async record(kind, request, schema, make) {
      const entry = journal.open({ kind, request, schema })
      return entry.recorded ? entry.recorded.result : entry.perform(make)
    },

    step(name, label) {
      latestStep = { id: `${path}/${name}`, agent }
      return startStep(scope, { ...latestStep, parent: null }, label)
    },
  }
}

async function prepareChecker(scope: RunScope): Promise<void> {
  let step: StepHandle | undefined
  const problem = await scope.checker.prepare(scope.signal, (done, total) => {
    step ??= startStep(
      scope,
      { id: 'checker/download', parent: null, agent: 'checker' },
      'Downloading the checking model',
    )
    step.progress(done, total)
  })
  if (problem === null) step?.done('Downloaded the checking model')
  else if (step) step.failed('Could not download the checking model', problem)
  else showNotice(scope, 'checker/problem', 'Did without the checking model', problem)
}

interface ModelCall extends BranchOptions {
  model: ChatModel
  request: ChatRequest
  onText?: (text: string) => void
  /** Shows a failed attempt in the timeline. */
  onRetry: (label: string, detail: string) => void
}

/** Makes a model call that is not in the journal. The ledger pays each attempt; reply and cost commit together. */
function callModel(scope: RunScope, entry: JournalEntry<ChatOutcome>, call: ModelCall): Promise<ChatOutcome> {
  const { ledger, log, runId, signal } = scope
  const { model, request, agent, onText, onRetry, isDispensable, waitsForCap, capShare = 1 } = call
  refuseForgotten(scope, runId)
  let success: CommittedWith | undefined

  const meter: Meter = {
    async admit(attempt) {
      const reservation = await ledger.reserve(attempt, agent, capShare)
      if (reservation === null) {
        if (!waitsForCap) showCapReached(scope)
        return CAP_REACHED
      }
      return {
        ...reservation,
        settle(usage, failure) {
          const { event, close } = reservation.settle(usage, failure)
          const events = [{ key: null, event }]
          if (failure === null) success = { events, alongside: close }
          // Once aborted, the run may have another owner. The attempt stays open, and is counted as lost.
          else if (!signal.aborted) log.commit(runId, events, close)
        },
      }
    },
  }
  const onNotice = (label: string, detail: string): void =>
    showNotice(scope, `notice/${digestOf(label)}`, label, detail)

  const onSilence = (silence: Silence | null): void => {
    if (silence) scope.silences.set(call, silence)
    else scope.silences.delete(call)
    const [longest = null] = [...scope.silences.values()].toSorted((a, b) => b.seconds - a.seconds)
    log.show(runId, { type: 'silence', silence: longest })
  }
  const draw = (picture: Picture): Promise<Uint8Array> => scope.library.draw(picture, signal)
  const complete = (): Promise<ChatOutcome> =>
    model.complete(request, { signal, meter, draw, onText, onNotice, onRetry, onSilence }).catch((error: unknown) => {
      if (!isDispensable || !(error instanceof ModelUnavailableError) || !error.mayServeOthers) throw error
      return { ok: false, reason: `its server kept failing (${error.message.replaceAll('\n', ' ')})` }
    })
  const make = async (): Promise<ChatOutcome> => {
    const outcome = await complete()
    if (waitsForCap && !outcome.ok && outcome.reason === CAP_REACHED) throw new CapReachedError(CAP_REACHED)
    return outcome
  }
  return entry.perform(make, () => success)
}
