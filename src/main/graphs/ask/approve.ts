import { z } from 'zod'
import type { RunContext } from '../../agent/context'
import { parseJsonReply } from '../../models/reply-text'
import { listTools } from '../../tools/mcp-calls'
import { nextCallOf, type AskState, type AskUpdate } from '../../workflows/ask/state'
import { askUser } from '../ask-user'

/** Waits for the user to allow the next call. An approval covers one attempt at exactly this input. */
export async function approve(state: AskState, run: RunContext): Promise<AskUpdate> {
  const call = nextCallOf(state)
  const tool = (await listTools(run)).tools.find(({ alias }) => alias === call?.name)
  if (!call || !tool) throw new Error('There is no call to approve.')
  const { asked, mayHaveRun } = state.approval
  const input = JSON.stringify(parseJsonReply(call.arguments, z.looseObject({})) ?? {}, null, 2)

  const reply = askUser({
    kind: 'tool',
    id: `tool/${asked + 1}`,
    server: tool.server,
    tool: tool.name,
    input,
    mayHaveRun,
  })
  const isGiven = reply.kind === 'allow'
  const approval = { asked: asked + 1, isWanted: false, isGiven, mayHaveRun: false }
  if (isGiven) return { approval }
  const message = mayHaveRun
    ? 'You chose not to run it again. Its first attempt may have taken effect.'
    : 'You declined the call.'
  return {
    approval,
    failure: { tool: call.name, input, kind: 'declined', message, advice: 'The user declined this call.' },
  }
}
