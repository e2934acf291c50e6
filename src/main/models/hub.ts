import { z } from 'zod'
import { modelNameOf } from '@shared/contract/model-words'
import type { ListedModel, ModelTest } from '@shared/contract/providers'
import { UserError } from '@shared/errors'
import { isHosted, providerOf, type ModelAccess, type ModelPlan, type ProviderAccess } from '../platform/providers'
import { timeLimit } from '../platform/time'
import { BuiltinOverflowError, type Builtin } from './builtin/builtin'
import {
  parseJsonReply,
  type ChatMessage,
  type ChatModel,
  type ChatReply,
  type ChatRequest,
  type JsonShape,
  type Models,
} from './chat'
import type { Route } from './client/attempt'
import { Chain } from './client/chain'
import { ModelClient } from './client/model-client'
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

/** Enough for a local server to load its model. */
const PROBE_MS = 3 * 60_000

const SYSTEM: ChatMessage = { role: 'system', text: 'You are being tested. Do exactly as you are asked.' }
const ANSWER = z.object({ answer: z.string() })

const WITH_TOOL: ChatRequest = {
  messages: [SYSTEM, { role: 'user', text: 'Call the search tool with the query "ferry", then say what it found.' }],
  tools: [{ name: 'search', description: 'Searches for keywords.', schema: objectOf('query') }],
  maxOutputTokens: 200,
}
const WITH_SCHEMA: ChatRequest = {
  messages: [SYSTEM, { role: 'user', text: 'Reply in JSON: {"answer": "OK"}' }],
  json: { name: 'answer', schema: objectOf('answer') },
  maxOutputTokens: 200,
}

/**
 * Makes each kind of call that research needs, on the path that a run's calls take: one for JSON, one for a tool call,
 * and one that sends the tool's result back.
 */
async function probe(client: ModelClient, closing: AbortSignal): Promise<ModelTest> {
  const { access, timing } = client.route
  const model = modelNameOf(access)
  const deadline = timeLimit(PROBE_MS)
  const startedAt = timing.now()

  async function ask(request: ChatRequest, failure: string): Promise<ChatReply> {
    const result = await client.ask(request, { signal: AbortSignal.any([closing, deadline]) }, 'none')
    if (result.end === 'reply') return result.reply
    throw new UserError(result.end === 'declined' ? `${model} ${failure}: ${result.reason}.` : client.cooldown?.reason)
  }

  try {
    const json = await ask(WITH_SCHEMA, 'gave no answer')
    if (parseJsonReply(json.text, ANSWER) === null)
      throw new UserError(`${model} answered, but not with the JSON that it was asked for. Choose another model.`)
    const { text, toolCalls, echo } = await ask(WITH_TOOL, 'cannot call tools, which research needs')
    if (toolCalls.length === 0)
      throw new UserError(`${model} answered, but called no tool, which research needs. Choose another model.`)
    const results = toolCalls.map(({ id }): ChatMessage => ({ role: 'tool', toolCallId: id, text: 'One ferry.' }))
    const messages = [...WITH_TOOL.messages, { role: 'assistant' as const, text, toolCalls, echo }, ...results]
    await ask({ ...WITH_TOOL, messages }, 'called a tool, but could not be given its result')
  } catch (error) {
    if (error instanceof UserError) return { ok: false, message: error.message }
    if (!deadline.aborted) throw error
    return { ok: false, message: `${model} did not finish within three minutes. It may be too slow for research.` }
  }
  const seconds = Math.max(0.1, (timing.now() - startedAt) / 1000).toFixed(1)
  const caveat =
    client.route.price() === null ? ' Its price is unknown, so a cost cap needs one entered in Settings.' : ''
  return { ok: true, message: `${model} answered in JSON and called a tool, in ${seconds} s.${caveat}` }
}

function objectOf(field: string): JsonShape['schema'] {
  return { type: 'object', properties: { [field]: { type: 'string' } }, required: [field], additionalProperties: false }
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
