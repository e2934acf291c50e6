import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import type { ExternalTool } from '../../mcp/toolbox'
import { defineAskTool, stepOf, type AskTool } from '../../tools/ask-tool'
import { labelOf, UNMARKED, useTool } from '../../tools/mcp-calls'

const PASSAGES_SHOWN = 40
const SHORT_RESULT_PASSAGES = 3

/** A tool of one of the user's MCP servers. Its result is saved, and shown like any other source. */
export function usersTool(tool: ExternalTool): AskTool {
  const label = labelOf(tool)
  return defineAskTool({
    name: tool.alias,
    description: tool.description,
    schema: inputSchemaOf(tool),
    jsonSchema: tool.inputSchema,
    async run(input, use) {
      const { state, run, branch } = use
      const { task } = run.input
      const isApproved = state.approval.isGiven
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
