import { z } from 'zod'
import type { RunView } from '@shared/run-view'
import type { Branch, RunContext } from './context'

const inboxSchema = z.object({ steering: z.array(z.string()), isHurried: z.boolean() })
export type Inbox = z.infer<typeof inboxSchema>

/** What the user has said during the run. Recorded, so that a replay sees no more than this pass did. */
export function readInbox(run: RunContext, branch: Branch): Promise<Inbox> {
  return branch.record('inbox', null, inboxSchema, () => ({
    isHurried: run.view().isHurried,
    steering: steeringIn(run.view()),
  }))
}

export function steeringIn({ timeline }: RunView): string[] {
  return timeline.flatMap((entry) => (entry.type === 'steering' ? entry.text : []))
}
