import { CAP_STEP_ID } from '@shared/runs/cap'
import type { Step } from '@shared/runs/events'
import type { StepHandle } from '../../agent/context'
import { digestOf } from '../../text/json'
import { emit, type RunScope } from '../scope'
import { Throttle } from '../throttle'

/** Keyed by content: a resumed node's identical step is dropped, and a different one replaces the step. */
function showStep(scope: RunScope, step: Step): void {
  emit(scope, { key: `step ${digestOf(step)}`, event: { type: 'step', step } })
}

/** Something that happened to the run as a whole. It is shown once, however many branches meet it. */
export function showNotice(scope: RunScope, id: string, label: string, detail: string): void {
  showStep(scope, { id, parent: null, agent: 'orchestrator', state: 'done', label, detail })
}

/** Something that went wrong with a model call. It stands under `parent`, or alone where there is no step to hold it. */
export function showFailure(
  scope: RunScope,
  parent: Pick<Step, 'id' | 'agent'> | null,
  id: string,
  label: string,
  detail: string,
): void {
  const agent = parent?.agent ?? 'orchestrator'
  showStep(scope, { id, parent: parent?.id ?? null, agent, state: 'failed', label, detail })
}

export function showCapReached(scope: RunScope): void {
  showNotice(scope, CAP_STEP_ID, 'Cut the work short to stay within the cap', 'A higher cap would allow more.')
}

export function startStep(scope: RunScope, identity: Pick<Step, 'id' | 'parent' | 'agent'>, label: string): StepHandle {
  const { id, agent } = identity
  const progress = new Throttle()
  const end = (state: Step['state'], endLabel: string, detail: string | null): void => {
    progress.drop()
    showStep(scope, { ...identity, state, label: endLabel, detail })
  }
  showStep(scope, { ...identity, state: 'running', label, detail: null })
  return {
    progress: (done, total) =>
      progress.run(() => scope.log.show(scope.runId, { type: 'progress', stepId: id, done, total })),
    step: (name, childLabel) => startStep(scope, { id: `${id}/${name}`, parent: id, agent }, childLabel),
    done: (endLabel, detail = null) => end('done', endLabel, detail),
    failed: (endLabel, detail) => end('failed', endLabel, detail),
  }
}
