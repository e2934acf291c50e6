import type { RunContext } from '../agent/context'
import { ModelUnavailableError } from '../models/chat'
import { explainStorageFailure } from '../store/failures'

/** Any other error costs only the researcher, the document or the call that met it, and is told as a shortfall. */
export function stopsRun(error: unknown, { signal }: RunContext): boolean {
  return signal.aborted || error instanceof ModelUnavailableError || Boolean(explainStorageFailure(error))
}

export function shortfallsOfCap(run: RunContext): string[] {
  return run.wasCapped() ? ['The work was cut short to stay within your cap.'] : []
}
