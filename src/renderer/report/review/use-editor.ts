import type { Review } from '@shared/contract/reading'
import type { RunView } from '@shared/runs/view'
import { call } from '../../bridge/client'
import { useAction } from '../../bridge/hooks'
import { changeBetween } from './changes'

export interface Editor {
  busy: boolean
  error: string | null
  clearError: () => void
  /** What the latest edit did. */
  latest: string | null
  apply: (sentence: number, review: Review, onDone: () => void) => void
  /** Tells `onDone` which sentence is back. */
  undo: (onDone?: (sentence: number) => void) => void
}

export function useEditor(runId: string, { edits, report }: RunView): Editor {
  const { attempt, ...action } = useAction()
  const latest = edits.at(-1)
  return {
    ...action,
    latest: latest?.label ?? null,
    apply: (sentence, review, onDone) =>
      attempt(() => call('reviewSentence', { runId, edits: edits.length, sentence, review }).then(onDone)),
    undo(onDone) {
      if (!latest || !report) return
      attempt(() => call('undoEdit', { runId }).then(() => onDone?.(changeBetween(latest.before, report).at)))
    },
  }
}
