import type { Usage } from '@shared/events'
import type { ChatReply, ChatRequest, ToolCall } from '../chat'
import { withoutReasoning } from '../reply-text'
import { estimateInputTokens, estimateTokens } from '../tokens'

/** Well past any honest reply, for a server that ignores the output limit while its model loops. */
const RUNAWAY_CHARACTERS_PER_TOKEN = 12

type Tokens = Omit<Usage, 'costUsd'>

/** One attempt's reply, as it arrives. */
export class Transcript {
  readonly calls: ToolCall[] = []
  /** What the server counted. */
  readonly counted: Partial<Tokens> = {}
  /** Null until the server says that it has finished. */
  ending: 'complete' | 'truncated' | 'declined' | null = null
  /** The server took the request up, so it may be billed however it ends. */
  isAccepted = false
  headers = new Headers()
  /** The pieces of a reply that has no text yet count as a sign of life too. */
  heardAt: number
  private text = ''
  private reasoning = ''

  constructor(
    private readonly request: ChatRequest,
    private readonly now: () => number,
    private readonly onText?: (text: string) => void,
  ) {
    this.heardAt = now()
  }

  /** Notes a piece of the reply. False once the model has run away, when the reply ends as truncated. */
  add(text: string = '', reasoning: string = ''): boolean {
    this.heardAt = this.now()
    this.isAccepted = true
    this.text += text
    this.reasoning += reasoning
    if (text !== '') this.onText?.(withoutReasoning(this.text))
    const isRunaway = this.written().length > this.request.maxOutputTokens * RUNAWAY_CHARACTERS_PER_TOKEN
    if (isRunaway) this.ending = 'truncated'
    return !isRunaway
  }

  /** For a transport that gives the whole text each time. */
  replace(text: string): void {
    this.text = ''
    this.add(text)
  }

  /** Estimated where the server gave no count. No server bills for more output than it was allowed. */
  tokens(): Tokens {
    return {
      inputTokens: this.counted.inputTokens || estimateInputTokens(this.request),
      outputTokens: this.counted.outputTokens ?? Math.min(estimateTokens(this.written()), this.request.maxOutputTokens),
    }
  }

  /** JSON that was asked for through a tool is given as text, like any other. */
  content(): Pick<ChatReply, 'text' | 'toolCalls' | 'truncated'> {
    const truncated = this.ending === 'truncated'
    const text = withoutReasoning(this.text)
    const { json, tools, messages } = this.request
    if (json && !tools) return { text: this.calls[0]?.arguments || text, toolCalls: [], truncated }
    const toolCalls = this.calls.map((call, index) => ({
      ...call,
      id: call.id || `call_${messages.length}_${index}`,
      arguments: call.arguments || '{}',
    }))
    return { text, toolCalls, truncated }
  }

  private written(): string {
    return this.reasoning + this.text + this.calls.map((call) => call.arguments).join('')
  }
}
