import type { ListedModel, ModelTest } from '@shared/contract/providers'
import { isHosted, providerOf, type ModelAccess, type ModelPlan, type ProviderAccess } from '../platform/providers'
import { BuiltinOverflowError, type Builtin } from './builtin/builtin'
import type { ChatModel, Models } from './chat'
import type { Route } from './client/attempt'
import { Chain } from './client/chain'
import { ModelClient } from './client/model-client'
import { probe } from './client/probe'
import { ModelQuirks } from './client/quirks'
import { RequestQueue } from './client/request-queue'
import { steadyTiming, type Timing } from './client/retry-policy'
import { listChatModels } from './listing'
import { lookUp, type UserSettings } from './prices'
import { ProviderError } from './provider-error'
import { Tracer } from './tracing'
import { HTTP_TRANSPORTS, type Transport } from './transports/transport'

/** Creates the clients of all models. Request queues and quirks are kept here, so they outlast a run. */
export class ModelHub {
  private readonly queues = new Map<string, RequestQueue>()
  private readonly quirks = new Map<string, ModelQuirks>()
  private readonly closing = new AbortController()
  private readonly tracer: Tracer

  constructor(
    private readonly send: typeof fetch,
    private readonly builtin: Pick<Builtin, 'send' | 'contextTokens' | 'readyModels'>,
    private readonly timing: Timing = steadyTiming(),
  ) {
    this.tracer = new Tracer(send)
  }

  /** The models of one run. Its agents share their clients, so all of them avoid a model that has failed for one. */
  modelsFor(plan: ModelPlan): Models {
    const clients = new Map<string, ModelClient>()
    const linkTo = (access: ModelAccess): ModelClient =>
      obtain(clients, identityOf(access), () => {
        const quirks = obtain(this.quirks, identityOf(access), () => new ModelQuirks(access))
        return new ModelClient(this.routeTo(access, plan), this.queueOf(access), quirks)
      })
    const chainOf = (name: string, accesses: ModelAccess[]): ChatModel => {
      const chain = new Chain([...new Set(accesses.map(linkTo))])
      return plan.tracing ? this.tracer.watch(chain, name, plan.tracing) : chain
    }
    const writer = chainOf('Footnote writer', plan.chain)
    return { writer, reader: plan.reader ? chainOf('Footnote reader', [plan.reader, ...plan.chain]) : writer }
  }

  async list(access: ProviderAccess, settings: UserSettings): Promise<ListedModel[]> {
    const models =
      providerOf(access.provider).kind === 'builtin'
        ? this.builtin.readyModels().map((model) => ({ model, contextTokens: this.builtin.contextTokens }))
        : await listChatModels(access, this.send, this.closing.signal)
    return models.map(({ model, contextTokens }) => {
      const published = lookUp({ ...access, model }, settings)
      return { model, contextTokens: contextTokens ?? published.contextTokens, price: published.price }
    })
  }

  /**
   * Tests a model afresh, ignoring what runs have learned. It shares only the queue of a server that takes one request
   * at a time.
   */
  test(access: ModelAccess, settings: UserSettings): Promise<ModelTest> {
    const queue = providerOf(access.provider).isSerial
      ? this.queueOf(access)
      : new RequestQueue(false, () => this.timing.now())
    return probe(new ModelClient(this.routeTo(access, settings), queue, new ModelQuirks(access)), this.closing.signal)
  }

  async close(): Promise<void> {
    this.closing.abort()
    await this.tracer.flush()
  }

  private routeTo(access: ModelAccess, settings: UserSettings): Route {
    const { api } = providerOf(access.provider)
    const known = api === 'builtin' ? this.builtin.contextTokens : lookUp(access, settings).contextTokens
    const contextTokens = Math.min(settings.contextTokens, known ?? Infinity)
    return {
      access,
      price: () => lookUp(access, settings).price,
      contextTokens,
      // The context size in Settings is what a local server has been loaded with.
      windowTokens: isHosted(access) ? (known ?? Infinity) : contextTokens,
      transport: api === 'builtin' ? async () => builtinTransport(this.builtin) : HTTP_TRANSPORTS[api],
      fetch: this.send,
      timing: this.timing,
    }
  }

  /** Providers count their limits by model, so that one model's wait need not hold up another's. */
  private queueOf({ provider, address, model }: ModelAccess): RequestQueue {
    const isSerial = providerOf(provider).isSerial ?? false
    const make = (): RequestQueue => new RequestQueue(isSerial, () => this.timing.now())
    return obtain(this.queues, isSerial ? address : `${address} ${model}`, make)
  }
}

function identityOf({ provider, address, model }: ModelAccess): string {
  return `${provider} ${address} ${model}`
}

function obtain<Value>(map: Map<string, Value>, key: string, make: () => Value): Value {
  const value = map.get(key) ?? make()
  map.set(key, value)
  return value
}

/** Makes the built-in model answer as a server would, so that it takes the same path. */
function builtinTransport(builtin: Pick<Builtin, 'send'>): Transport {
  return async ({ access, request, signal, transcript }) => {
    try {
      const reply = await builtin.send(access.model, request, { signal, onText: (text) => transcript.replace(text) })
      transcript.replace(reply.text)
      transcript.calls.push(...reply.toolCalls)
      transcript.counted.inputTokens = reply.usage.inputTokens
      transcript.counted.outputTokens = reply.usage.outputTokens
      transcript.ending = reply.truncated ? 'truncated' : 'complete'
    } catch (error) {
      throw error instanceof BuiltinOverflowError ? new ProviderError(413, `Limit ${error.contextTokens}`) : error
    }
  }
}
