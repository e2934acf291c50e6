import { z } from 'zod'
import type { RunView } from '@shared/runs/view'
import type { Branch, RunContext } from '../agent/context'

const inboxSchema = z.object({ steering: z.array(z.string()), isHurried: z.boolean() })
export type Inbox = z.infer<typeof inboxSchema>

/**
 * What the user has said during the run. Recorded, so that a replay sees no more than this pass did. `known` is what the
 * state already holds, which is more where a late message has brought the run back to a node.
 */
export async function readInbox(run: RunContext, branch: Branch, known: string[] = []): Promise<Inbox> {
  const { isHurried, steering } = await branch.record('inbox', null, inboxSchema, () => ({
    isHurried: run.view().isHurried,
    steering: steeringIn(run.view()),
  }))
  return { isHurried, steering: steering.length < known.length ? known : steering }
}

export function steeringIn({ timeline }: RunView): string[] {
  return timeline.flatMap((entry) => (entry.type === 'steering' ? entry.text : []))
}
