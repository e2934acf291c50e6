import { modelNameOf } from '@shared/contract/model-words'
import { CAP_REACHED } from '@shared/runs/cap'
import { ModelUnavailableError, type ChatModel, type ChatOptions, type ChatOutcome, type ChatRequest } from '../chat'
import type { Cooldown, ModelClient } from './model-client'
import type { RetryPolicy } from './retry-policy'

/** Tries each model in order with few retries. If all fail, tries those that may recover again, with many retries. */
export class Chain implements ChatModel {
  /** Each cooldown is announced once, not once for each call that skips the model. */
  private readonly announced = new Set<string>()

  constructor(private readonly clients: readonly ModelClient[]) {}

  get contextTokens(): number {
    const next =
      this.clients.find(({ availability }) => availability === 'ready') ?? this.lastResorts()[0] ?? this.clients[0]
    return next?.contextTokens ?? 0
  }

  get prices(): ChatModel['prices'] {
    return this.clients.map(({ route }) => ({ model: modelNameOf(route.access), price: route.price() }))
  }

  async complete(request: ChatRequest, options: ChatOptions): Promise<ChatOutcome> {
    /** Those that turned this one request down, or that the cap cannot pay for. Another model may still serve it. */
    const declined = new Map<ModelClient, string>()
    const failed = new Map<ModelClient, Cooldown | null>()
    const ask = async (client: ModelClient, retryPolicy: RetryPolicy): Promise<ChatOutcome | null> => {
      this.announce(client, declined, options)
      const result = await client.ask(request, options, retryPolicy)
      if (result.end === 'reply') return result.reply
      if (result.end === 'declined') declined.set(client, result.reason)
      else failed.set(client, client.cooldown)
      return null
    }
    const candidates = (): ModelClient[] => this.lastResorts().filter((client) => !declined.has(client))

    options.signal.throwIfAborted()
    for (const client of this.clients) {
      const outcome = client.availability === 'ready' && candidates().length > 1 && (await ask(client, 'brief'))
      if (outcome) return outcome
    }
    for (const client of candidates()) {
      const outcome = await ask(client, 'patient')
      if (outcome) return outcome
    }

    const reasons = [...declined.values()]
    const reason = reasons.find((one) => one === CAP_REACHED) ?? reasons[0]
    if (reason !== undefined) return { ok: false, reason }
    throw unavailable(
      this.clients.map((client) => ({ name: client.name, cooldown: failed.get(client) ?? client.cooldown })),
    )
  }

  /** The models that may still recover, the soonest first. */
  private lastResorts(): ModelClient[] {
    const recovery = (client: ModelClient): number =>
      client.availability === 'ready' ? 0 : (client.cooldown?.until ?? 0)
    return this.clients
      .filter(({ availability }) => availability !== 'out')
      .toSorted((a, b) => recovery(a) - recovery(b) || 0)
  }

  private announce(client: ModelClient, declined: ReadonlyMap<ModelClient, string>, { onNotice }: ChatOptions): void {
    const passed = this.clients.slice(0, this.clients.indexOf(client))
    const detail = passed.map((other) => `${other.name}: ${declined.get(other) ?? other.cooldown?.reason}`).join('\n')
    const news = `${client.name}\n${detail}`
    if (passed.some((other) => !declined.has(other) && other.cooldown === null)) return
    if (passed.length === 0 || !onNotice || this.announced.has(news)) return
    this.announced.add(news)
    onNotice(`Switched to ${client.name}`, detail)
  }
}

function unavailable(failures: { name: string; cooldown: Cooldown | null }[]): ModelUnavailableError {
  const lines = failures.map(({ name, cooldown }) => `${name}: ${cooldown?.reason ?? 'It could not be used.'}`)
  return new ModelUnavailableError(
    lines.join('\n'),
    failures.some(({ cooldown }) => cooldown?.mayServeOthers),
  )
}
