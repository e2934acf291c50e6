import type { z } from 'zod'
import type { ToolError } from '@shared/ask/kind'
import type { Branch, RunContext, StepHandle } from '../agent/context'
import { jsonShapeOf } from '../agent/prompting'
import { parseArguments } from '../agent/tool-loop'
import type { ToolSpec } from '../models/chat'
import type { Place } from '../store/library/passages'

interface ToolUse {
  /** The user has allowed this call. */
  isApproved: boolean
  run: RunContext
  branch: Branch
}

export type ToolOutcome =
  | ({ state: 'done' } & Omit<ToolResult, 'ok'>)
  /** `message` is for the user, and `advice` for the model. */
  | { state: 'failed'; kind: ToolError['kind']; message: string; advice?: string }
  | { state: 'needs-approval'; mayHaveRun: boolean }

export interface AskTool {
  spec: ToolSpec
  /** `input` is whatever the model wrote. */
  call(input: string, use: ToolUse): Promise<ToolOutcome>
}

/** A tool that runs only on input that fits its schema. */
export function defineAskTool<Input>(tool: {
  name: string
  description: string
  schema: z.ZodType<Input>
  /** For the model, where `schema` was made from one. */
  jsonSchema?: ToolSpec['schema']
  run(input: Input, use: ToolUse): ToolOutcome | Promise<ToolOutcome>
}): AskTool {
  const { name, description, schema, jsonSchema } = tool
  return {
    spec: { name, description, schema: jsonSchema ?? jsonShapeOf(name, schema).schema },
    async call(text, use) {
      const input = parseArguments(text, schema)
      if (input.ok) return tool.run(input.value, use)
      return {
        state: 'failed',
        kind: 'invalid-input',
        message: 'The model called it with input that it does not accept.',
        advice: input.advice,
      }
    },
  }
}

export function stepOf({ branch }: ToolUse, label: string): StepHandle {
  return branch.step('call', label)
}

/** What a tool gave: a few words, or passages by their places. */
export interface ToolResult {
  ok: boolean
  text: string
  places: Place[]
  /** Arithmetic that the calculator has worked out. */
  calculation?: string
}

export function resultOf(found: { snapshotId: string; start: number }[]): ToolOutcome {
  const places = found.map(({ snapshotId, start }) => ({ snapshotId, start }))
  return { state: 'done', text: places.length === 0 ? 'Nothing matched.' : '', places }
}
