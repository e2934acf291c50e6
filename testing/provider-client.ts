import { onTestFinished } from 'vitest'
import type { ProviderId } from '@shared/contract/providers'
import type { Usage } from '@shared/runs/events'
import type { Builtin } from '../src/main/models/builtin/builtin'
import type { ChatModel, ChatOptions, ChatOutcome, ChatRequest, Meter } from '../src/main/models/chat'
import { ModelHub } from '../src/main/models/hub'
import { guardedFetch } from '../src/main/platform/local-only'
import type { ModelAccess, ModelPlan } from '../src/main/platform/providers'
import { listenAsProvider, type Behaviour, type ProviderServer } from './provider-servers'

export const KEY = 'sk-provider-0123456789'

export const REQUEST: ChatRequest = {
  messages: [
    { role: 'system', text: 'Answer.' },
    { role: 'user', text: 'Go.' },
  ],
  maxOutputTokens: 100,
}
export const TOOLS = [{ name: 'search', description: 'Searches.', schema: { type: 'object' } }]
export const JSON_SHAPE = { name: 'answer', schema: { type: 'object', properties: { ok: { type: 'boolean' } } } }

/** A provider on loopback, closed when the test ends. */
export async function startProvider(behave: Behaviour): Promise<ProviderServer> {
  const server = await listenAsProvider(behave)
  onTestFinished(() => server.close())
  return server
}

export interface Served extends ProviderServer {
  access: ModelAccess
}

export async function serve(provider: ProviderId, behave: Behaviour, model: string = 'm'): Promise<Served> {
  const server = await startProvider(behave)
  return Object.assign(server, { access: { provider, model, address: server.address, key: KEY, problem: null } })
}

/** The real way to the models, with short backoffs and a clock that a test can put forward. */
export class Client {
  readonly hub: ModelHub
  readonly notices: string[] = []
  readonly retries: string[] = []
  readonly settled: (Usage & { failure: string | null })[] = []
  readonly meter: Meter = {
    admit: async ({ maxOutputTokens }) => ({
      maxOutputTokens,
      settle: (usage, failure) => void this.settled.push({ ...usage, failure }),
    }),
  }
  model: ChatModel
  private readonly plan: ModelPlan
  private skippedMs = 0

  constructor(
    chain: { access: ModelAccess }[],
    plan: Partial<ModelPlan> = {},
    send: Builtin['send'] = () => Promise.reject(new Error('There is no built-in model here.')),
  ) {
    const timing = { now: () => Date.now() + this.skippedMs, backoffMs: 0.2 }
    const builtin = { send, contextTokens: 8192, readyModels: () => [] }
    this.hub = new ModelHub(
      guardedFetch(fetch, () => true),
      builtin,
      timing,
    )
    const accesses = chain.map(({ access }) => access)
    this.plan = { chain: accesses, reader: null, contextTokens: 32_000, prices: {}, tracing: null, ...plan }
    this.model = this.hub.modelsFor(this.plan).writer
    onTestFinished(() => this.hub.close())
  }

  ask(request: Partial<ChatRequest> = {}, options: Partial<ChatOptions> = {}): Promise<ChatOutcome> {
    const onNotice = (label: string, detail: string): void => void this.notices.push(`${label}: ${detail}`)
    const onRetry = (label: string, detail: string): void => void this.retries.push(`${label}: ${detail}`)
    const usual = { signal: new AbortController().signal, meter: this.meter, onNotice, onRetry }
    return this.model.complete({ ...REQUEST, ...request }, { ...usual, ...options })
  }

  startAnotherRun(): void {
    this.model = this.hub.modelsFor(this.plan).writer
  }

  skip(ms: number): void {
    this.skippedMs += ms
  }
}
