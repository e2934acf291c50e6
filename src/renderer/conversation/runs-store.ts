import { create } from 'zustand'
import { messageOf } from '@shared/errors'
import { foldAll, viewOfOutline, type StepCount } from '@shared/runs/fold'
import { EMPTY_RUN, type RunView } from '@shared/runs/view'
import { call, onPush } from '../bridge/client'

export type FollowedRun =
  /** `stepsLeftOut` counts the steps that an outline's view does not have. */
  { state: 'ready'; view: RunView; stepsLeftOut: StepCount | null } | { state: 'failed'; message: string }

/** The runs on screen, by id. One is absent until its first events arrive. */
export const useRuns = create<Record<string, FollowedRun>>(() => ({}))

/** Replays a run, a finished one without its steps unless they are wanted, then follows it until the returned function is called. */
export function followRun(runId: string, wantsSteps: boolean): () => void {
  const streamId = crypto.randomUUID()
  let isWanted = true
  let view = EMPTY_RUN
  let stepsLeftOut: StepCount | null = null
  const show = (run: FollowedRun): unknown => isWanted && useRuns.setState({ [runId]: run })

  const stopListening = onPush((push) => {
    if (push.type !== 'messages' || push.streamId !== streamId) return
    view = foldAll(push.messages, view)
    show({ state: 'ready', view, stepsLeftOut })
  })

  async function open(): Promise<void> {
    const outline = wantsSteps ? null : await call('getRunOutline', { runId })
    if (outline) {
      view = viewOfOutline(outline)
      stepsLeftOut = outline.totals.steps
      show({ state: 'ready', view, stepsLeftOut })
    }
    await call('stream', { runId, streamId, afterSeq: view.seq })
  }
  const opened = open().catch((error: unknown) => show({ state: 'failed', message: messageOf(error) }))

  return () => {
    isWanted = false
    stopListening()
    void opened.then(() => call('closeStream', { streamId }))
  }
}

export function forgetRun(runId: string): void {
  const { [runId]: _closed, ...others } = useRuns.getState()
  useRuns.setState(others, true)
}
