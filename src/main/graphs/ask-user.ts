import { getConfig, interrupt } from '@langchain/langgraph'
import { z } from 'zod'
import { REPLIES_TO, replySchema, type Prompt, type Reply } from '@shared/runs/prompts'
import type { RunConfig } from '../agent/graph'

/**
 * Parks the run until the user replies. The node then runs again from its top, so it must do nothing before this.
 * LangGraph keeps a resume value for good, so an unusable one is answered by asking again, with the `problem`.
 */
export function askUser(prompt: Prompt): Reply {
  let read = readReply(prompt, interrupt(prompt))
  while ('problem' in read) read = readReply(prompt, interrupt({ ...prompt, ...read }))
  const { onReply } = getConfig().configurable as RunConfig
  onReply?.(prompt, read)
  return read
}

function readReply(prompt: Prompt, value: unknown): Reply | { problem: string } {
  const kinds = REPLIES_TO[prompt.kind]
  const given = z.looseObject({ kind: z.enum(kinds) }).safeParse(value).data
  if (!given) return { problem: `Reply with an object whose "kind" is "${kinds.join('" or "')}".` }
  const reply = replySchema.safeParse({ ...unchangedIn(prompt), ...given })
  return reply.success ? reply.data : { problem: z.prettifyError(reply.error) }
}

/** What a reply that agrees need not repeat. */
function unchangedIn(prompt: Prompt): object {
  if (prompt.kind === 'columns') return { columns: prompt.columns }
  return prompt.kind === 'brief' ? { brief: prompt.brief, shareDocuments: false } : {}
}
