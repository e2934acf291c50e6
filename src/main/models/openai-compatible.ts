import { setTimeout as sleep } from 'node:timers/promises'
import { type ChatModel, type ChatOptions, type ChatOutcome, type ChatRequest, ModelUnavailableError } from './chat'
import { classifyFailure, type Feature } from './failures'
import { type Endpoint, streamOnce } from './openai-stream'

/** A local model on a CPU may read a long prompt for minutes before its first token. */
const STALL_MS = 5 * 60_000
const BACKOFF_MS = [500, 2_000]
/** Past this, the user is better served by a paused run that says why. */
const LONGEST_WAIT_MS = 60_000

export interface ModelConfig extends Omit<Endpoint, 'stallMs'> {
  contextTokens: number
  stallMs?: number
}

export class OpenAiCompatibleModel implements ChatModel {
  readonly contextTokens: number
  private readonly endpoint: Endpoint
  /** What this server has refused, so that it is asked only once. */
  private readonly refused = new Set<Feature>()

  constructor({ contextTokens, ...endpoint }: ModelConfig) {
    this.contextTokens = contextTokens
    this.endpoint = { stallMs: STALL_MS, ...endpoint }
  }

  async complete(request: ChatRequest, options: ChatOptions): Promise<ChatOutcome> {
    const { baseUrl, model, apiKey } = this.endpoint
    const wanted: Feature[] = ['max-tokens', 'stream-usage', ...(request.json ? (['json-schema'] as const) : [])]
    const backoff = [...BACKOFF_MS]
    for (;;) {
      const features = new Set(wanted.filter((feature) => !this.refused.has(feature)))
      const answer = await streamOnce(this.endpoint, request, features, options)
      if ('ok' in answer) return answer

      // Servers echo the key in their errors, and errors are stored.
      const body = apiKey === null ? answer.body : answer.body.replaceAll(apiKey, '[key]')
      const attempt = { server: new URL(baseUrl).host, model, hasKey: apiKey !== null, features }
      const failure = classifyFailure({ ...answer, body }, attempt)
      if (failure.action === 'fall-back') return { ok: false, reason: failure.reason }
      if (failure.action === 'pause') throw new ModelUnavailableError(failure.reason)
      if (failure.action === 'drop') {
        this.refused.add(failure.feature)
        continue
      }
      const pause = backoff.shift()
      const waitMs = failure.waitMs ?? pause ?? 0
      if (pause === undefined || waitMs > LONGEST_WAIT_MS)
        throw new ModelUnavailableError(failure.reason, (answer.status ?? 0) >= 500)
      await sleep(waitMs, undefined, { signal: options.signal })
    }
  }
}
