import type { Cap } from '@shared/runs/cap'
import type { Limits } from '@shared/runs/depth'
import type { Silence } from '@shared/runs/events'
import type { RunKind } from '@shared/runs/tasks'
import type { Library } from '../library/library'
import type { KeyedEvent } from '../store/runs/events'
import type { Run, RunInput } from '../store/runs/runs'
import type { JournalScope } from './journal'
import { Ledger, limitsUnder } from './ledger'
import type { Services } from './services'

/** One owner's spell of work on one run. */
export interface RunScope extends JournalScope, Services {
  threadId: string
  kind: RunKind
  input: RunInput
  library: Library
  cap: Cap
  ledger: Ledger
  /** The depth's, or less where the cap cannot pay for that. */
  limits: Limits
  isHeldByCap: boolean
  /** Of the model calls under way that have long brought nothing. */
  silences: Map<object, Silence>
}

export function openScope(
  { graph: kind, threadId, input, cap }: Run,
  parts: JournalScope & Services & { library: Library },
): RunScope {
  const limits = limitsUnder(cap, input.limits, parts.models)
  return {
    ...parts,
    threadId,
    kind,
    input,
    cap,
    limits,
    isHeldByCap: limits.inputTokens < input.limits.inputTokens,
    silences: new Map(),
    ledger: new Ledger(parts, cap),
  }
}

export function emit({ log, runId, signal }: RunScope, event: KeyedEvent): void {
  signal.throwIfAborted()
  log.commit(runId, [event])
}
