import { z } from 'zod'
import type { ToolError } from '@shared/turns'
import type { ToolSpec } from '../../models/chat'
import { parseJsonReply } from '../../models/reply-text'
import type { Branch, RunContext, StepHandle } from '../context'
import { jsonShapeOf } from '../prompting'
import type { AskState, ToolResult } from './state'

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
      const input = schema.safeParse(parseJsonReply(text.trim() || '{}', z.looseObject({})))
      if (input.success) return tool.run(input.data, use)
      const faults = input.error.issues
        .map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`)
        .join('; ')
      return {
        state: 'failed',
        kind: 'invalid-input',
        message: 'The model called it with input that it does not accept.',
        advice: `Invalid input (${faults}).`,
      }
    },
  }
}

export function stepOf({ branch }: ToolUse, label: string): StepHandle {
  return branch.step('call', label)
}
