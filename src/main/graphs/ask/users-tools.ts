import { z } from 'zod'
import type { ExternalTool } from '../../toolbox'
import { useTool } from '../toolbox'
import { type AskTool, defineAskTool, stepOf } from './tool'

const PASSAGES_SHOWN = 40

/** A tool of one of the user's MCP servers. Its result is saved, and shown like any other source. */
export function usersTool(tool: ExternalTool): AskTool {
  const label = `${tool.server} › ${tool.name}`
  return defineAskTool({
    name: tool.alias,
    description: tool.description,
    schema: inputSchemaOf(tool),
    jsonSchema: tool.inputSchema,
    async run(input, use) {
      const { state, run, branch } = use
      if (!tool.runsUnasked && !state.approval.isGiven) return { state: 'needs-approval', mayHaveRun: false }
      const step = stepOf(use, `Using ${label}`)
      const used = await useTool(run, branch, tool, input)
      if (used.state === 'cut-off') return { state: 'needs-approval', mayHaveRun: true }
      if (used.state === 'failed') return { state: 'failed', kind: 'failed', message: used.reason }
      step.done(`Used ${label}`)
      const passages = run
        .corpus()
        .passagesOf(used.source.snapshotId ?? '')
        .slice(0, PASSAGES_SHOWN)
      return {
        state: 'done',
        text: 'It gave no text.',
        places: passages.map(({ snapshotId, start }) => ({ snapshotId, start })),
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
