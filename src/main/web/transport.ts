import type { LookupFunction } from 'node:net'
import { Agent, fetch, ProxyAgent, type Dispatcher, type Response } from 'undici'
import { version } from '../../../package.json'
import { trustSystemCertificates } from '../platform/certificates'
import type { Host } from '../platform/host'
import type { Limits } from './limits'
import { literalAddressOf, Refusal, requirePublic, requirePublicName, type Reach } from './policy'

/** The name that robots.txt knows us by. */
export const ROBOT_NAME = 'Footnote'
const USER_AGENT = `${ROBOT_NAME}/${version} (desktop research assistant)`

export type Network = Pick<Host, 'lookup' | 'proxyFor'>

export interface Outgoing {
  url: URL
  headers?: Record<string, string>
  /** Makes the request a POST. */
  body?: string
}

export interface Incoming {
  status: number
  header(name: string): string | null
  /** The decompressed body, cut off at `maxBytes`. */
  read(maxBytes: number): Promise<{ bytes: Uint8Array<ArrayBuffer>; isWhole: boolean }>
}

/** Single HTTP exchanges: no redirects, no cookies, and no private address unless the request may reach it. */
export class Transport {
  private readonly dispatchers = new Map<string, Dispatcher>()
  private trustsSystem = false

  constructor(
    private readonly network: Network,
    private readonly limits: Limits,
  ) {}

  /** The connection is dropped if `receive` leaves the body unread. */
  async exchange<Result>(
    { url, headers, body }: Outgoing,
    reach: Reach,
    signal: AbortSignal,
    receive: (incoming: Incoming) => Promise<Result>,
  ): Promise<Result> {
    const ended = new AbortController()
    const deadline = setTimeout(() => ended.abort(new DOMException('', 'TimeoutError')), this.limits.transferMs)
    try {
      const dispatcher = await this.dispatcherFor(url, reach, signal)
      const response = await fetch(url, {
        method: body === undefined ? 'GET' : 'POST',
        headers: { ...headers, 'user-agent': USER_AGENT },
        body,
        redirect: 'manual',
        dispatcher,
        signal: AbortSignal.any([signal, ended.signal]),
      })
      return await receive({
        status: response.status,
        header: (name) => response.headers.get(name),
        read: (maxBytes) => readUpTo(response, maxBytes),
      })
    } catch (error) {
      throw error instanceof Error && error.cause instanceof Refusal ? error.cause : error
    } finally {
      clearTimeout(deadline)
      ended.abort()
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.dispatchers.values()].map((dispatcher) => dispatcher.destroy()))
    this.dispatchers.clear()
  }

  private async dispatcherFor(url: URL, reach: Reach, signal: AbortSignal): Promise<Dispatcher> {
    const proxy = await this.network.proxyFor(url.href)
    if (proxy && reach === 'public' && !literalAddressOf(url)) {
      requirePublicName(url.hostname)
      // The proxy does the connecting, and some networks resolve outside names only there.
      requirePublic(url.hostname, await this.network.lookup(url.hostname).catch(() => []))
    }
    signal.throwIfAborted()
    if (url.protocol === 'https:' && !this.trustsSystem) {
      trustSystemCertificates()
      this.trustsSystem = true
    }
    // A connection opened for a trusted host is never reused for an untrusted request.
    const key = proxy ?? reach
    const dispatcher = this.dispatchers.get(key) ?? this.createDispatcher(proxy, reach)
    this.dispatchers.set(key, dispatcher)
    return dispatcher
  }

  private createDispatcher(proxy: string | null, reach: Reach): Dispatcher {
    const { silenceMs } = this.limits
    const timeouts = { headersTimeout: silenceMs, bodyTimeout: silenceMs, connectTimeout: silenceMs }
    if (proxy === null) return new Agent({ ...timeouts, connect: { lookup: lookupWithin(reach, this.network) } })
    // Most proxies tunnel only to port 443, so plain HTTP is forwarded.
    return new ProxyAgent({ ...timeouts, uri: proxy, proxyTunnel: false })
  }
}

/** The socket connects to the very addresses that were checked, so a second DNS answer cannot differ. */
function lookupWithin(reach: Reach, network: Network): LookupFunction {
  return (hostname, options, callback) => {
    network
      .lookup(hostname)
      .then((addresses) => {
        if (reach === 'public') requirePublic(hostname, addresses)
        const [first] = addresses
        if (!first) throw Object.assign(new Error(`${hostname} has no address.`), { code: 'ENOTFOUND' })
        return { first, addresses }
      })
      .then(
        ({ first, addresses }) => callback(null, options.all ? addresses : first.address, first.family),
        (error: Error) => callback(error, []),
      )
  }
}

async function readUpTo({ body }: Response, maxBytes: number): ReturnType<Incoming['read']> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of body ?? []) {
    chunks.push(chunk)
    size += chunk.length
    if (size > maxBytes) break
  }
  return { bytes: new Uint8Array(Buffer.concat(chunks, Math.min(size, maxBytes))), isWhole: size <= maxBytes }
}

const CAUSES: [RegExp, string][] = [
  [/TIMEOUT|TIMEDOUT/i, 'it took too long to answer'],
  [/ENOTFOUND|EAI_/, 'its name could not be looked up'],
  [/ECONNREFUSED/, 'the connection was refused'],
  [/UNREACH|ENETDOWN/, 'there is no route to it'],
  [/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/, 'its certificate is not trusted'],
  [/SSL|TLS/, 'no secure connection could be made'],
  [/proxy|SOCKS/i, 'the proxy refused the request'],
  [/\bZ_|BROTLI|ZSTD|HTTPParser|LENGTH_MISMATCH/, 'its answer was garbled'],
  [/ECONNRESET|EPIPE|UND_ERR_SOCKET/, 'the connection broke off'],
]

/** A clause such as "the connection was refused". An error's own words may hold a key or a password, so none are kept. */
export function describeNetworkError(error: unknown): string {
  const clues = cluesIn(error)
  return CAUSES.find(([pattern]) => clues.some((clue) => pattern.test(clue)))?.[1] ?? 'the connection failed'
}

/** A resolver said that there is no such name, as opposed to not answering. */
export function isUnknownHost(error: unknown): boolean {
  return cluesIn(error).some((clue) => clue.includes('ENOTFOUND'))
}

function cluesIn(error: unknown): string[] {
  const clues: string[] = []
  for (let each = error; each instanceof Error && clues.length < 6; each = each.cause) {
    clues.push(`${each.name} ${'code' in each ? String(each.code) : ''} ${/^proxy/i.exec(each.message)?.[0] ?? ''}`)
  }
  return clues
}
