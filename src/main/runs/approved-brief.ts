import type { Brief } from '@shared/prompts'
import type { RunView } from '@shared/run-view'

export function approvedBriefOf({ timeline }: RunView): Brief | null {
  const approved = timeline.flatMap((entry) =>
    entry.type === 'prompt' && entry.reply?.kind === 'approve' ? entry.reply.brief : [],
  )
  return approved.at(-1) ?? null
}
