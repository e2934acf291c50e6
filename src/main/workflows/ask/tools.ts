import { z } from 'zod'
import { messageOf } from '@shared/errors'
import { asData, fromData } from '@shared/format/escaping'
import { shorten } from '@shared/format/words'
import type { Branch, RunContext } from '../../agent/context'
import { askUser, stopsRun } from '../../agent/graph'
import { NO_SPEND } from '../../agent/spend'
import type { ExternalTool } from '../../mcp/toolbox'
import { parseJsonReply } from '../../models/chat'
import { defineAskTool, stepOf, type AskTool, type ToolOutcome } from '../../tools/ask-tool'
import { calculator } from '../../tools/calculator'
import { labelOf, listTools, UNMARKED, useTool } from '../../tools/mcp-calls'
import { searchSources } from '../../tools/search-sources'
import { searchWeb } from '../../tools/search-web'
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
    ?.call(call.arguments, { isApproved: state.approval.isGiven, run, branch: branchOfCall(state, run) })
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

const PASSAGES_SHOWN = 40
const SHORT_RESULT_PASSAGES = 3

/** A tool of one of the user's MCP servers. Its result is saved, and shown like any other source. */
function usersTool(tool: ExternalTool): AskTool {
  const label = labelOf(tool)
  return defineAskTool({
    name: tool.alias,
    description: tool.description,
    schema: inputSchemaOf(tool),
    jsonSchema: tool.inputSchema,
    async run(input, use) {
      const { isApproved, run, branch } = use
      const { task } = run.input
      if (!tool.runsUnasked && !isApproved) return { state: 'needs-approval', mayHaveRun: false }
      const step = stepOf(use, `Using ${label}`)
      const used = await useTool(run, branch, { tool, input, isApproved })
      if (used.state === 'failed') return { state: 'failed', kind: 'failed', message: used.reason }
      if (used.state === 'needs-approval') {
        if (task.kind !== 'ask' || !task.isAttended) return { state: 'failed', kind: 'failed', message: UNMARKED }
        step.failed(`Could not use ${label}`, used.mayHaveRun ? 'It was cut off before it answered.' : UNMARKED)
        return used
      }
      const { source, remark } = used
      step.done(`Used ${label}`, remark)
      const passages = source?.snapshotId ? run.corpus([source]).passagesOf(source.snapshotId) : []
      const notes = [
        passages.length === 0 && 'It ran, and gave no text.',
        passages.length > SHORT_RESULT_PASSAGES && 'This may be only its start: search_sources searches all of it.',
        remark,
      ]
      return {
        state: 'done',
        text: asData(notes.filter(Boolean).join(' ')),
        places: passages.slice(0, PASSAGES_SHOWN).map(({ snapshotId, start }) => ({ snapshotId, start })),
      }
    },
  })
}

/** Checks the input without changing it, so that what runs is what the user approved. */
function inputSchemaOf({ inputSchema }: ExternalTool): z.ZodType<Record<string, unknown>> {
  const anyObject = z.record(z.string(), z.unknown())
  try {
    const declared = z.fromJSONSchema(inputSchema)
    return anyObject.superRefine((input, context) => {
      for (const { path, message } of declared.safeParse(input).error?.issues ?? [])
        context.addIssue({ code: 'custom', path, message })
    })
  } catch {
    // A schema that zod cannot read is left to its server.
    return anyObject
  }
}
