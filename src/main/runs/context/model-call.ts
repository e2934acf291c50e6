import { CAP_REACHED } from '@shared/runs/cap'
import type { Silence } from '@shared/runs/events'
import type { BranchOptions } from '../../agent/context'
import { ModelUnavailableError, type ChatModel, type ChatOutcome, type ChatRequest, type Meter } from '../../models/chat'
import { refuseForgotten } from '../forgotten'
import { digestOf, type JournalEntry, type Sequel } from '../journal'
import { CapReachedError } from '../ledger'
import type { RunScope } from '../scope'
import { showCapReached, showNotice } from './steps'

export interface ModelCall extends BranchOptions {
  model: ChatModel
  request: ChatRequest
  onText?: (text: string) => void
  /** Shows a failed attempt in the timeline. */
  onRetry: (label: string, detail: string) => void
}

/** Makes a call that the journal lacks. Each attempt is paid for from the ledger, and the reply commits with its cost. */
export function callModel(scope: RunScope, entry: JournalEntry<ChatOutcome>, call: ModelCall): Promise<ChatOutcome> {
  const { ledger, log, runId, signal } = scope
  const { model, request, agent, onText, onRetry, isDispensable, waitsForCap, capShare = 1 } = call
  refuseForgotten(scope, runId)
  let success: Sequel | undefined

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
  const complete = (): Promise<ChatOutcome> =>
    model.complete(request, { signal, meter, onText, onNotice, onRetry, onSilence }).catch((error: unknown) => {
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
