import { messageOf } from '@shared/errors'
import { asData, fromData } from '@shared/format/escaping'
import { shorten } from '@shared/format/words'
import type { Branch, RunContext } from '../../agent/context'
import { NO_SPEND } from '../../agent/spend'
import { usersTool } from '../../graphs/ask/users-tools'
import { stopsRun } from '../../graphs/shortfalls'
import type { AskTool, ToolOutcome } from '../../tools/ask-tool'
import { listTools } from '../../tools/mcp-calls'
import { calculator, searchSources, searchWeb } from '../../tools/search-web'
import { nextCallOf, type AskState, type AskUpdate } from './state'

export async function toolsOf(run: RunContext): Promise<AskTool[]> {
  const { reach } = run.input
  const { tools } = await listTools(run)
  return [
    searchSources,
    ...(['web', 'scholarly'] as const).filter((kind) => reach[kind]).map(searchWeb),
    calculator,
    ...tools.map(usersTool),
  ]
}

/** Makes the next call, and no other, so that each has a checkpoint of its own. A failure is data. */
export async function callTool(state: AskState, run: RunContext): Promise<AskUpdate> {
  const call = nextCallOf(state)
  if (!call) return {}
  const tools = await toolsOf(run)
  const unknown: ToolOutcome = {
    state: 'failed',
    kind: 'unknown-tool',
    message: 'The model asked for a tool that does not exist.',
    advice: `There is no such tool. Use ${tools.map(({ spec }) => spec.name).join(', ')}.`,
  }
  const outcome = await tools
    .find(({ spec }) => spec.name === call.name)
    ?.call(call.arguments, { state, run, branch: branchOfCall(state, run) })
    .catch((error: unknown): ToolOutcome => {
      if (stopsRun(error, run)) throw error
      return { state: 'failed', kind: 'failed', message: `It failed unexpectedly: ${shorten(messageOf(error), 200)}` }
    })

  const settled = outcome ?? unknown
  const approval = { ...state.approval, isWanted: false, isGiven: false, mayHaveRun: false }
  if (settled.state === 'needs-approval')
    return { approval: { ...approval, isWanted: true, mayHaveRun: settled.mayHaveRun } }
  if (settled.state === 'done') {
    const { state: _, ...result } = settled
    return { approval, results: [{ ok: true, ...result }] }
  }
  const { kind, message, advice = message } = settled
  return {
    approval,
    failure: { tool: call.name, input: shorten(fromData(call.arguments), 1_000), kind, message, advice },
  }
}

/** The error node: keeps the failure, shows it to the user, and tells the model how to go on. */
export function explainError(state: AskState, run: RunContext): AskUpdate {
  if (!state.failure) return {}
  const { advice, ...error } = state.failure
  const isDeclined = error.kind === 'declined'
  const tool = shorten(error.tool.replace('__', ' › ').replaceAll('_', ' '), 80)
  const label = `${isDeclined ? 'Did not use' : 'Could not use'} ${tool}`
  branchOfCall(state, run).step('call', label).failed(label, error.message)
  const text = `${asData(advice)} ${isDeclined ? 'Do not ask again.' : 'Correct the call, or go on without it.'}`
  return { failure: null, errors: [error], results: [{ ok: false, text, places: [] }] }
}

/** Each approval opens a new branch, since a call is made at most once in one. */
function branchOfCall(state: AskState, run: RunContext): Branch {
  const name = nextCallOf(state)?.name ?? ''
  const agent = /^search_(web|papers)$/.test(name) ? 'web' : name === 'search_sources' ? 'analyst' : 'orchestrator'
  return run.branch(`tool/${state.results.length + 1}.${state.approval.asked}`, { agent, allowance: NO_SPEND })
}
