import { z } from 'zod'
import type { ToolError } from '@shared/ask/kind'
import type { Prompt } from '@shared/runs/prompts'
import { parseJsonReply, type Picture, type ToolSpec } from '../models/chat'
import { jsonShapeOf } from './prompting'

/** Words a result in at most so many tokens. A turn's tools work at once, but their results are worded in order. */
export type Wording = (tokens: number) => string | Promise<string>

/** A call that waits for the user. If they allow it, `proceed` makes one attempt. */
interface Pending {
  approval: Omit<Extract<Prompt, { kind: 'tool' }>, 'kind' | 'id'>
  proceed: () => Promise<ToolResult>
}

export interface PictureResult {
  picture: Picture
  wording: Wording
  /** Called if the model's next reply was not made with the picture before it. */
  onUnseen(reason: string): void
}

export type ToolResult = string | Wording | PictureResult | Pending

/** Whatever could answer differently on a replay must go through `Branch.record`. */
export interface Tool {
  spec: ToolSpec
  /** The most that a result may take. Such tools share a turn's room. Null for one that answers in a few words. */
  resultTokens: number | null
  /** `input` is whatever the model wrote. `id` is unique within the loop, the same on a replay, and names its step. */
  call(input: string, id: string): Promise<ToolResult>
}

/** Costs only its call. The message is for the user, and for the model too unless there is `advice`. */
export class ToolFailure extends Error {
  constructor(
    readonly kind: ToolError['kind'],
    message: string,
    /** `step` is the one that shows the failure, where that is not the call's first. */
    readonly wording: { label?: string; advice?: string; step?: string } = {},
  ) {
    super(message)
  }
}

/** For `catch`, where a tool's work is done outside the loop. */
export function keepFailure(error: unknown): ToolFailure {
  if (error instanceof ToolFailure) return error
  throw error
}

/** A tool that runs only on input that fits its schema. */
export function defineTool<Input>(tool: {
  name: string
  description: string
  schema: z.ZodType<Input>
  /** For the model, where `schema` was made from one. */
  jsonSchema?: ToolSpec['schema']
  resultTokens?: number
  run(input: Input, id: string): ToolResult | Promise<ToolResult>
}): Tool {
  const { name, description, schema, jsonSchema, resultTokens = null } = tool
  return {
    spec: { name, description, schema: jsonSchema ?? jsonShapeOf(name, schema).schema },
    resultTokens,
    async call(text, id) {
      const input = schema.safeParse(parseJsonReply(text.trim() || '{}', z.looseObject({})))
      if (input.success) return tool.run(input.data, id)
      const faults = input.error.issues.map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`)
      throw new ToolFailure('invalid-input', 'The model called it with input that it does not accept.', {
        advice: `Invalid input (${faults.join('; ')}).`,
      })
    },
  }
}

/** Some models write null for what they mean to leave out. */
export function optional<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional()).optional()
}
