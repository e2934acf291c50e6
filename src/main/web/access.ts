import type { Host } from '../platform/host'
import type { Clients } from './clients'
import type { Setbacks } from './engine-client'
import { ENGINES } from './engines'
import type { Engine } from './engines/engine'
import { LIMITS, type Limits } from './limits'
import { lineupFor } from './lineup'
import { search } from './search'
import { CROSSREF_IS_OFF, type Web, type WebConfig } from './types'

export interface WebOptions {
  engines?: readonly Engine[]
  limits?: Partial<Limits>
}

/** The way out to the web. Rate limits and what sites have asked of us are kept here, so they hold across runs. */
export class WebAccess {
  private readonly engines: readonly Engine[]
  private readonly limits: Limits
  private readonly closing = new AbortController()
  private clients: Promise<Clients> | null = null

  constructor(
    private readonly host: Pick<Host, 'lookup' | 'proxyFor' | 'now'>,
    options: WebOptions = {},
  ) {
    this.engines = options.engines ?? ENGINES
    this.limits = { ...LIMITS, ...options.limits }
  }

  /** For one run, which stops asking an engine that has failed it. Throws a `UserError` if `config` cannot work. */
  session(config: WebConfig): Web {
    const lineup = lineupFor(config, this.engines)
    // Loaded while the run is being planned. A failure shows when the clients are used.
    this.load().catch(() => undefined)
    const setbacks: Setbacks = new Map()
    return {
      search: (text, kind, signal) =>
        this.using(signal, (clients, stop) =>
          search(lineup, text, kind, (entrant, query, isPatient) => {
            const patienceMs = isPatient ? this.limits.patienceMs : 0
            return clients.engineFor(entrant).ask({ query, setbacks, patienceMs, signal: stop })
          }),
        ),
      fetch: (url, signal) => this.using(signal, ({ fetcher }, stop) => fetcher.fetch(url, config.allowHosts, stop)),
      lookUpDoi: async (doi, signal) => {
        const { crossrefUrl } = config
        if (crossrefUrl === null) return { state: 'unasked', reason: CROSSREF_IS_OFF }
        return this.using(signal, (clients, stop) => clients.crossrefAt(crossrefUrl).lookUp(doi, stop))
      },
    }
  }

  /** Aborts whatever is under way. */
  async close(): Promise<void> {
    this.closing.abort()
    await (await this.clients)?.close()
  }

  private async using<Result>(
    signal: AbortSignal,
    work: (clients: Clients, stop: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const stop = AbortSignal.any([signal, this.closing.signal])
    stop.throwIfAborted()
    return work(await this.load(), stop)
  }

  private load(): Promise<Clients> {
    return (this.clients ??= import('./clients').then(
      ({ Clients }) => new Clients(this.host, this.limits, this.closing.signal),
    ))
  }
}
