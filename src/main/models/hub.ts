import type { ListedModel, ModelTest } from '@shared/contract/providers'
import { isHosted, providerOf, type ModelAccess, type ModelPlan, type ProviderAccess } from '../platform/providers'
import type { Builtin } from './builtin/builtin'
import type { ChatModel, Models } from './chat'
import type { Route } from './client/attempt'
import { Chain } from './client/chain'
import { Link } from './client/model-client'
import { Lessons } from './client/quirks'
import { Gate } from './client/request-queue'
import { steadyTiming, type Timing } from './client/retry-policy'
import { listChatModels } from './listing'
import { lookUp, type Terms } from './prices'
import { probe } from './probe'
import { Tracer } from './tracing'
import { builtinTransport } from './transports/builtin'
import { HTTP_TRANSPORTS } from './transports/transport'

/** The way to every model. Queues, and what each model has refused, are kept here, so they hold across runs. */
export class ModelHub {
  private readonly gates = new Map<string, Gate>()
  private readonly lessons = new Map<string, Lessons>()
  private readonly closing = new AbortController()
  private readonly tracer: Tracer

  constructor(
    private readonly send: typeof fetch,
    private readonly builtin: Pick<Builtin, 'send' | 'contextTokens' | 'readyModels'>,
    private readonly timing: Timing = steadyTiming(),
  ) {
    this.tracer = new Tracer(send)
  }

  /** For one run, which keeps away from a model that has failed it, whichever agent it failed. */
  modelsFor(plan: ModelPlan): Models {
    const links = new Map<string, Link>()
    const linkTo = (access: ModelAccess): Link =>
      obtain(links, identityOf(access), () => {
        const lessons = obtain(this.lessons, identityOf(access), () => new Lessons(access))
        return new Link(this.routeTo(access, plan), this.gateOf(access), lessons)
      })
    const chainOf = (name: string, accesses: ModelAccess[]): ChatModel => {
      const chain = new Chain([...new Set(accesses.map(linkTo))])
      return plan.tracing ? this.tracer.watch(chain, name, plan.tracing) : chain
    }
    const writer = chainOf('Footnote writer', plan.chain)
    return { writer, reader: plan.reader ? chainOf('Footnote reader', [plan.reader, ...plan.chain]) : writer }
  }

  async list(access: ProviderAccess, terms: Terms): Promise<ListedModel[]> {
    const models =
      providerOf(access.provider).kind === 'builtin'
        ? this.builtin.readyModels().map((model) => ({ model, contextTokens: this.builtin.contextTokens }))
        : await listChatModels(access, this.send, this.closing.signal)
    return models.map(({ model, contextTokens }) => {
      const published = lookUp({ ...access, model }, terms)
      return { model, contextTokens: contextTokens ?? published.contextTokens, price: published.price }
    })
  }

  /** It shares nothing with the runs but a queue of one at a time, so that it shows how things stand now. */
  test(access: ModelAccess, terms: Terms): Promise<ModelTest> {
    const gate = providerOf(access.provider).isSerial ? this.gateOf(access) : new Gate(false, () => this.timing.now())
    return probe(new Link(this.routeTo(access, terms), gate, new Lessons(access)), this.closing.signal)
  }

  async close(): Promise<void> {
    this.closing.abort()
    await this.tracer.flush()
  }

  private routeTo(access: ModelAccess, terms: Terms): Route {
    const { api } = providerOf(access.provider)
    const known = api === 'builtin' ? this.builtin.contextTokens : lookUp(access, terms).contextTokens
    const contextTokens = Math.min(terms.contextTokens, known ?? Infinity)
    return {
      access,
      price: () => lookUp(access, terms).price,
      contextTokens,
      // The context size in Settings is what a local server has been loaded with.
      windowTokens: isHosted(access) ? (known ?? Infinity) : contextTokens,
      transport: api === 'builtin' ? async () => builtinTransport(this.builtin) : HTTP_TRANSPORTS[api],
      fetch: this.send,
      timing: this.timing,
    }
  }

  /** Providers count their limits by model, so that one model's wait need not hold up another's. */
  private gateOf({ provider, address, model }: ModelAccess): Gate {
    const isSerial = providerOf(provider).isSerial ?? false
    const make = (): Gate => new Gate(isSerial, () => this.timing.now())
    return obtain(this.gates, isSerial ? address : `${address} ${model}`, make)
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
