import type { Feature, ModelAccess, Provider } from '../../platform/providers'
import type { ChatRequest, Picture } from '../chat'
import type { Transcript } from './transcript'

export interface Exchange {
  access: ModelAccess
  request: ChatRequest
  /** The request's pictures, as JPEGs in base64. */
  images: ReadonlyMap<Picture | undefined, string>
  features: ReadonlySet<Feature>
  /** The model is known, or has been seen, to reason before it answers. */
  reasons: boolean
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
  openai: async () => {
    const [{ sendToOpenAi }, { sendToResponses }] = await Promise.all([import('./openai'), import('./responses')])
    return (exchange) => (exchange.features.has('responses-api') ? sendToResponses : sendToOpenAi)(exchange)
  },
  anthropic: async () => (await import('./anthropic')).sendToAnthropic,
  ollama: async () => (await import('./ollama')).sendToOllama,
}
