import type { Host } from '../platform/host'
import type { ConfiguredEngine } from './config'
import { Crossref } from './crossref'
import { EngineClient } from './engine-client'
import { Fetcher } from './fetcher'
import type { Limits } from './limits'
import { Transport, type Network } from './transport'

/** Everything that opens a connection or remembers a limit. It is loaded on first use, with the libraries it needs. */
export class Clients {
  readonly fetcher: Fetcher
  private readonly transport: Transport
  private readonly engines = new Map<string, EngineClient>()
  private readonly registries = new Map<string, Crossref>()

  constructor(
    private readonly host: Network & Pick<Host, 'now'>,
    limits: Limits,
    closing: AbortSignal,
  ) {
    this.transport = new Transport(host, limits)
    this.fetcher = new Fetcher(this.transport, host, limits, closing)
  }

  /** Limits belong to a key, so a new key starts afresh. */
  engineFor(configured: ConfiguredEngine): EngineClient {
    const key = `${configured.engine.name} ${configured.setting}`
    const client = this.engines.get(key) ?? new EngineClient(configured, this.transport, this.host)
    this.engines.set(key, client)
    return client
  }

  crossrefAt(address: string): Crossref {
    const client = this.registries.get(address) ?? new Crossref(address, this.transport, this.host)
    this.registries.set(address, client)
    return client
  }

  close(): Promise<void> {
    return this.transport.close()
  }
}
