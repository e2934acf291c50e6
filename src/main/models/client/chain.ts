import { modelNameOf } from '@shared/contract/model-words'
import { CAP_REACHED } from '@shared/runs/cap'
import { ModelUnavailableError, type ChatModel, type ChatOptions, type ChatOutcome, type ChatRequest } from '../chat'
import type { Link, Setback } from './model-client'
import type { Patience } from './retry-policy'

/** The one path that every call takes: each model briefly, in order, and then patiently those that may recover. */
export class Chain implements ChatModel {
  /** The user hears once of each setback, not once for each call that goes round it. */
  private readonly announced = new Set<string>()

  constructor(private readonly links: readonly Link[]) {}

  get contextTokens(): number {
    const next = this.links.find(({ standing }) => standing === 'ready') ?? this.lastResorts()[0] ?? this.links[0]
    return next?.contextTokens ?? 0
  }

  get prices(): ChatModel['prices'] {
    return this.links.map(({ route }) => ({ model: modelNameOf(route.access), price: route.price() }))
  }

  async complete(request: ChatRequest, options: ChatOptions): Promise<ChatOutcome> {
    /** Those that turned this one request down, or that the cap cannot pay for. Another model may still serve it. */
    const declined = new Map<Link, string>()
    const failed = new Map<Link, Setback | null>()
    const ask = async (link: Link, patience: Patience): Promise<ChatOutcome | null> => {
      this.announce(link, declined, options)
      const result = await link.ask(request, options, patience)
      if (result.end === 'reply') return result.reply
      if (result.end === 'declined') declined.set(link, result.reason)
      else failed.set(link, link.setback)
      return null
    }
    const candidates = (): Link[] => this.lastResorts().filter((link) => !declined.has(link))

    options.signal.throwIfAborted()
    for (const link of this.links) {
      const outcome = link.standing === 'ready' && candidates().length > 1 && (await ask(link, 'brief'))
      if (outcome) return outcome
    }
    for (const link of candidates()) {
      const outcome = await ask(link, 'patient')
      if (outcome) return outcome
    }

    const reasons = [...declined.values()]
    const reason = reasons.find((one) => one === CAP_REACHED) ?? reasons[0]
    if (reason !== undefined) return { ok: false, reason }
    throw unavailable(this.links.map((link) => ({ name: link.name, setback: failed.get(link) ?? link.setback })))
  }

  /** Those that are not out, the soonest to recover first. */
  private lastResorts(): Link[] {
    const recovery = (link: Link): number => (link.standing === 'ready' ? 0 : (link.setback?.until ?? 0))
    return this.links.filter(({ standing }) => standing !== 'out').toSorted((a, b) => recovery(a) - recovery(b) || 0)
  }

  private announce(link: Link, declined: ReadonlyMap<Link, string>, { onNotice }: ChatOptions): void {
    const passed = this.links.slice(0, this.links.indexOf(link))
    const detail = passed.map((other) => `${other.name}: ${declined.get(other) ?? other.setback?.reason}`).join('\n')
    const news = `${link.name}\n${detail}`
    if (passed.some((other) => !declined.has(other) && other.setback === null)) return
    if (passed.length === 0 || !onNotice || this.announced.has(news)) return
    this.announced.add(news)
    onNotice(`Switched to ${link.name}`, detail)
  }
}

function unavailable(failures: { name: string; setback: Setback | null }[]): ModelUnavailableError {
  const lines = failures.map(({ name, setback }) => `${name}: ${setback?.reason ?? 'It could not be used.'}`)
  return new ModelUnavailableError(
    lines.join('\n'),
    failures.some(({ setback }) => setback?.mayServeOthers),
  )
}
