import type { z } from 'zod'
import type { ToolError } from '@shared/ask/turns'
import type { Branch, RunContext, StepHandle } from '../agent/context'
import { jsonShapeOf } from '../agent/prompting'
import { parseArguments } from '../graphs/tool-arguments'
import type { ToolSpec } from '../models/chat'
import type { AskState, ToolResult } from '../workflows/ask/state'

export interface ToolUse {
  state: AskState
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
