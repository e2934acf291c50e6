import type { ModelAccess, Provider } from '../../providers'
import type { ChatRequest } from '../chat'
import type { Feature } from '../features'
import type { Transcript } from './transcript'

export interface Exchange {
  access: ModelAccess
  request: ChatRequest
  features: ReadonlySet<Feature>
  /** For a server that is told how much context to keep. */
  contextTokens: number
  fetch: typeof fetch
  signal: AbortSignal
  transcript: Transcript
}

/** One request, with no retry. It writes what arrives into the transcript, and rejects with whatever went wrong. */
export type Transport = (exchange: Exchange) => Promise<void>

/** Each client library is loaded only when a model needs it. */
export const HTTP_TRANSPORTS: Record<Exclude<Provider['api'], 'builtin'>, () => Promise<Transport>> = {
  openai: async () => (await import('./openai')).sendToOpenAi,
  anthropic: async () => (await import('./anthropic')).sendToAnthropic,
  ollama: async () => (await import('./ollama')).sendToOllama,
}
