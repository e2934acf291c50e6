import { z } from 'zod'
import { UserError } from '@shared/errors'
import { usageSchema } from '@shared/events'

export const toolCallSchema = z.object({ id: z.string(), name: z.string(), arguments: z.string() })
export type ToolCall = z.infer<typeof toolCallSchema>

export type ChatMessage =
  | { role: 'system' | 'user'; text: string }
  | { role: 'assistant'; text: string; toolCalls: ToolCall[] }
  | { role: 'tool'; text: string; toolCallId: string }

export interface JsonShape {
  name: string
  schema: Record<string, unknown>
}

export interface ToolSpec extends JsonShape {
  description: string
}

/** Plain data with no model or key in it, since its hash finds the reply in the journal. */
export interface ChatRequest {
  messages: ChatMessage[]
  tools?: ToolSpec[]
  json?: JsonShape
  maxOutputTokens: number
}

export const chatReplySchema = z.object({
  ok: z.literal(true),
  model: z.string(),
  /** Without any reasoning text. */
  text: z.string(),
  toolCalls: z.array(toolCallSchema),
  /** It stopped at the output limit. */
  truncated: z.boolean(),
  usage: usageSchema,
})
export type ChatReply = z.infer<typeof chatReplySchema>

/** A refusal is about this one request, so the caller falls back and the run goes on. */
export const chatOutcomeSchema = z.discriminatedUnion('ok', [
  chatReplySchema,
  z.object({ ok: z.literal(false), reason: z.string() }),
])
export type ChatOutcome = z.infer<typeof chatOutcomeSchema>

export interface ChatOptions {
  signal: AbortSignal
  /** Gets the whole text so far, which starts again if the call is retried. */
  onText?: (text: string) => void
}

export interface ChatModel {
  contextTokens: number
  /** Rejects with `ModelUnavailableError` when no request can succeed. */
  complete(request: ChatRequest, options: ChatOptions): Promise<ChatOutcome>
}

/** A wrong key, no quota or no connection: the run pauses until the user has dealt with it. */
export class ModelUnavailableError extends UserError {
  override readonly name: string = 'ModelUnavailableError'

  /** `mayServeOthers`: the server is there and failed on this request, which says little of the next. */
  constructor(
    message: string,
    readonly mayServeOthers: boolean = false,
  ) {
    super(message)
  }
}
