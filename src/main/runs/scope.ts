import type { Library } from '../library/library'
import type { KeyedEvent } from '../store/events'
import type { RunInput } from '../store/runs'
import type { JournalScope } from './journal'
import type { Services } from './services'

/** Without a model, prompts are still built, to find any reply that is already recorded. */
const CONTEXT_WITHOUT_MODEL = 32_000

/** One owner's spell of work on one run. */
export interface RunScope extends JournalScope, Services {
  input: RunInput
  library: Library
}

export function contextTokensOf({ model }: RunScope): number {
  return model?.contextTokens ?? CONTEXT_WITHOUT_MODEL
}

export function emit({ log, runId, signal }: RunScope, event: KeyedEvent): void {
  signal.throwIfAborted()
  log.commit(runId, [event])
}
