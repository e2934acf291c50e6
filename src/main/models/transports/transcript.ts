import { hasUnopenedReasoning, withoutReasoning, type ChatReply, type ChatRequest, type ToolCall } from '../chat'
import type { TokenCount } from '../prices'
import { estimateInputTokens, estimateTokens } from '../tokens'

/** Well past any honest reply, for a server that ignores the output limit while its model loops. */
const RUNAWAY_CHARACTERS_PER_TOKEN = 12

/** One attempt's reply, as it arrives. */
export class Transcript {
  readonly calls: ToolCall[] = []
  /** What the server counted. */
  readonly counted: Partial<TokenCount> & { reasoningTokens?: number } = {}
  /** Null until the server says that it has finished. */
  ending: 'complete' | 'truncated' | 'declined' | 'garbled' | null = null
  /** What the transport needs in order to send this reply back as it came. */
  echo: object | null = null
  /** The server took the request up, so it may be billed however it ends. */
  isAccepted: boolean = false
  headers: Headers = new Headers()
  private text: string = ''
  private reasoning: string = ''

  constructor(
    private readonly request: ChatRequest,
    private readonly startsWithReasoning: boolean,
    private readonly onText?: (text: string) => void,
  ) {}

  /** Grows while the model is writing anything at all. */
  get length(): number {
    return this.calls.reduce((sum, call) => sum + call.arguments.length, this.reasoning.length + this.text.length)
  }

  get hasReasoned(): boolean {
    return Boolean(this.counted.reasoningTokens || this.reasoning) || withoutReasoning(this.text) !== this.text.trim()
  }

  get hasClosingTagAlone(): boolean {
    return hasUnopenedReasoning(this.text)
  }

  /** Notes a piece of the reply. False once the model has run away, when the reply ends as truncated. */
  add(text: string = '', reasoning: string = ''): boolean {
    this.isAccepted = true
    this.text += text
    this.reasoning += reasoning
    if (text !== '') this.onText?.(this.answer())
    const isRunaway = this.length > this.request.maxOutputTokens * RUNAWAY_CHARACTERS_PER_TOKEN
    if (isRunaway) this.ending = 'truncated'
    return !isRunaway
  }

  /** For a transport that gives the whole text each time. */
  replace(text: string): void {
    this.text = ''
    this.add(text)
  }

  /** Estimated where the server gave no count. No server bills for more output than it was allowed. */
  tokens(): TokenCount {
    const { inputTokens, outputTokens, cachedTokens, cacheWriteTokens } = this.counted
    const written = this.reasoning + this.text + this.calls.map((call) => call.arguments).join('')
    return {
      inputTokens: inputTokens || estimateInputTokens(this.request),
      outputTokens: outputTokens ?? Math.min(estimateTokens(written), this.request.maxOutputTokens),
      cachedTokens,
      cacheWriteTokens,
    }
  }

  /** JSON that was asked for through a tool is given as text, like any other. */
  content(): Pick<ChatReply, 'text' | 'toolCalls' | 'truncated'> {
    const truncated = this.ending === 'truncated'
    const text = this.answer()
    const { json, tools, messages } = this.request
    // LM Studio holds a reasoning model to the schema from its first token, and files all of that as reasoning.
    const misfiled = !truncated && this.reasoning.includes('{') ? this.reasoning.trim() : ''
    if (json && !tools) return { text: this.calls[0]?.arguments || text || misfiled, toolCalls: [], truncated }
    const toolCalls = this.calls.map((call, index) => ({
      ...call,
      id: call.id || `call_${messages.length}_${index}`,
      arguments: call.arguments || '{}',
    }))
    return { text, toolCalls, truncated }
  }

  private answer(): string {
    const mayBeReasoning = this.startsWithReasoning && this.ending !== 'complete' && !this.hasReasoned
    return mayBeReasoning ? '' : withoutReasoning(this.text)
  }
}
