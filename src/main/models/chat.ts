import { jsonrepair } from 'jsonrepair'
import { z } from 'zod'
import type { Price } from '@shared/contract/providers'
import { boxSchema } from '@shared/document/snapshot'
import { UserError } from '@shared/errors'
import { fromData } from '@shared/format/escaping'
import { usageSchema, type Silence, type Usage } from '@shared/runs/events'

export const toolCallSchema = z.object({ id: z.string(), name: z.string(), arguments: z.string() })
export type ToolCall = z.infer<typeof toolCallSchema>

/** The reasoning of a reply that called tools, which its model wants back unchanged. Only its transport reads `data`. */
const echoSchema = z.object({
  /** As `provider:model`. */
  model: z.string(),
  data: z.string(),
  /** What the whole reply took, and so adds to each later prompt. */
  tokens: z.int(),
})

/** A reply as it goes back into its conversation. Providers refuse one whose earlier messages have changed. */
export interface AssistantMessage {
  role: 'assistant'
  text: string
  toolCalls: ToolCall[]
  echo?: z.infer<typeof echoSchema>
}

/** Part of a saved page, and its size in pixels. It is drawn when it is sent, so that no record holds its bytes. */
export const pictureSchema = z.object({
  snapshotId: z.string(),
  page: z.int().positive(),
  region: boxSchema,
  width: z.int().positive(),
  height: z.int().positive(),
})
export type Picture = z.infer<typeof pictureSchema>

export type ChatMessage =
  | { role: 'system' | 'user'; text: string }
  | AssistantMessage
  | { role: 'tool'; text: string; toolCallId: string; picture?: Picture }

export function picturesIn(messages: ChatMessage[]): Picture[] {
  return messages.flatMap((message) => (message.role === 'tool' && message.picture) || [])
}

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
  echo: echoSchema.optional(),
  /** It stopped at the output limit. */
  truncated: z.boolean(),
  /** The request had pictures, and this model was not sent them. */
  isBlind: z.literal(true).optional(),
  usage: usageSchema,
})
export type ChatReply = z.infer<typeof chatReplySchema>

/** A refusal is about this one request, so the caller falls back and the run goes on. */
export const chatOutcomeSchema = z.discriminatedUnion('ok', [
  chatReplySchema,
  z.object({ ok: z.literal(false), reason: z.string() }),
])
export type ChatOutcome = z.infer<typeof chatOutcomeSchema>

export interface PlannedAttempt {
  model: string
  price: Price | null
  inputTokens: number
  maxOutputTokens: number
}

interface Ticket {
  /** What the attempt may ask for: no more than it planned. */
  maxOutputTokens: number
  /** There is a cap to hold, so what cannot be counted must be taken at the most that it could be. */
  isCapped?: boolean
  /** Called exactly once, however the attempt ends. A request that was turned away used nothing, and cost nothing. */
  settle(usage: Usage, failure: string | null): void
}

/** Approves the cost of each attempt before it is made, and records it afterwards. */
export interface Meter {
  /** May wait for other attempts to settle. A string says why this one cannot be paid for. */
  admit(attempt: PlannedAttempt): Promise<Ticket | string>
}

export interface ChatOptions {
  signal: AbortSignal
  meter?: Meter
  /** As a JPEG. Without this, no picture is sent. */
  draw?: (picture: Picture) => Promise<Uint8Array>
  /** Gets the whole text so far, which starts again if the call is retried. */
  onText?: (text: string) => void
  /** News for the whole run: a move to the next model, a long wait, or a prompt that had to be cut. */
  onNotice?: (label: string, detail: string) => void
  /** This call failed, and is about to be made again. */
  onRetry?: (label: string, detail: string) => void
  /** Called each second while nothing arrives, and with null when that ends. */
  onSilence?: (silence: Silence | null) => void
}

/** A chain of models, behind the one path that every call takes. */
export interface ChatModel {
  /** Of the model that the next call would go to. It falls when a server turns out to take less. */
  readonly contextTokens: number
  /** Of each model in the chain, in order. A null price is unknown. */
  readonly prices: { model: string; price: Price | null }[]
  /** Rejects with `ModelUnavailableError` when no model in the chain can be used. */
  complete(request: ChatRequest, options: ChatOptions): Promise<ChatOutcome>
}

/** `reader` serves the researchers, and `writer` every other agent. */
export interface Models {
  reader: ChatModel
  writer: ChatModel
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

/** Its tag starts a line or runs into a word. Any other is only being spoken of, as in a report on such models. */
const REASONING = /(?:^[ \t]*|(?<![`"“])(?=<\w+>[\p{L}\n]))<(think|thinking)>[\s\S]*?(?:<\/\1>|(?![\s\S]))/gimu
/** Some templates put the opening tag in the prompt, so that a reply has only the closing one. */
const UNOPENED_REASONING = /^(?:(?!<think)[\s\S])*?<\/think(?:ing)?>(?!`| tag| token)/i

/** Some servers leave the model's reasoning in its reply. */
export function withoutReasoning(text: string): string {
  return text.replace(REASONING, '').replace(UNOPENED_REASONING, '').trim()
}

export function hasUnopenedReasoning(text: string): boolean {
  return UNOPENED_REASONING.test(text)
}

/** Reads the JSON object in a reply, even one that is fenced, introduced or cut off. Null if none fits the schema. */
export function parseJsonReply<Value>(text: string, schema: z.ZodType<Value>): Value | null {
  const start = text.indexOf('{')
  if (start === -1) return null
  for (const candidate of [text.slice(start, text.lastIndexOf('}') + 1), text.slice(start)]) {
    const parsed = schema.safeParse(repair(candidate))
    if (parsed.success) return parsed.data
  }
  return null
}

function repair(text: string): unknown {
  try {
    return JSON.parse(jsonrepair(text), (_, value: unknown) => (typeof value === 'string' ? fromData(value) : value))
  } catch {
    return null
  }
}
