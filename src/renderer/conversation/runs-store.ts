import { create } from 'zustand'
import { messageOf } from '@shared/errors'
import { EMPTY_RUN, foldRun, type RunView } from '@shared/run-view'
import { call, onPush } from '../bridge/client'

export type FollowedRun = { state: 'ready'; view: RunView } | { state: 'failed'; message: string }

/** The runs on screen, by id. One is absent until its first events arrive. */
export const useRuns = create<Record<string, FollowedRun>>(() => ({}))

/** Replays a run and then follows it, until the returned function is called. */
export function followRun(runId: string): () => void {
  const streamId = crypto.randomUUID()
  let view = EMPTY_RUN

  const stopListening = onPush((push) => {
    if (push.type !== 'messages' || push.streamId !== streamId) return
    view = push.messages.reduce(foldRun, view)
    useRuns.setState({ [runId]: { state: 'ready', view } })
  })
  const opened = call('stream', { runId, streamId, afterSeq: 0 }).catch((error: unknown) =>
    useRuns.setState({ [runId]: { state: 'failed', message: messageOf(error) } }),
  )

  return () => {
    stopListening()
    void opened.then(() => call('closeStream', { streamId }))
    const { [runId]: _closed, ...others } = useRuns.getState()
    useRuns.setState(others, true)
  }
}
